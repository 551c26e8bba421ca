package org.condorcod.internal.text;

/**
 * The most that is accepted from a file, a caller or a peer. Each is well above what real pools
 * send; past it the failure is {@code LIMIT_EXCEEDED}.
 */
public final class Limits {
  /** Bytes in one CEDAR frame. HTCondor has the same limit. */
  public static final int FRAME_BYTES = 1 << 20;

  /** Bytes in one message, which is read a frame at a time. A query's whole reply is one. */
  public static final int MESSAGE_BYTES = 2_000_000_000;

  /** Bytes in one message of a security handshake. */
  public static final int HANDSHAKE_MESSAGE_BYTES = 2 << 20;

  /** Daemons whose sessions a client keeps. The least recently used one is dropped first. */
  public static final int DAEMONS_REMEMBERED = 20_000;

  /** Ads in the reply to one query. The largest pools have a few hundred thousand slots. */
  public static final int REPLY_ADS = 2_000_000;

  /** Bytes in one string from a peer. */
  public static final int WIRE_STRING_BYTES = 4 << 20;

  /** Characters in all the lines of one ad from a peer. */
  public static final int WIRE_AD_CHARS = 16 << 20;

  /** Attributes in one ad. A slot's ad grows by up to eight for each COD claim. */
  public static final int AD_ATTRIBUTES = 200_000;

  /**
   * Connections kept waiting for their first message, while we wait for a daemon to connect back.
   */
  public static final int REVERSE_CALLERS = 32;

  /** Bytes in one configuration file. */
  public static final int CONFIG_FILE_BYTES = 4 << 20;

  /** Configuration files read, a file counting each time that it is included. */
  public static final int CONFIG_FILES = 2_000;

  /** Levels of configuration files that include one another. */
  public static final int CONFIG_INCLUDE_DEPTH = 20;

  /** Levels of macros that name one another, and of conditionals inside one another. */
  public static final int CONFIG_MACRO_DEPTH = 100;

  /** Characters in one setting's value, once expanded. */
  public static final int CONFIG_VALUE_CHARS = 1 << 20;

  /** Characters handled in loading the configuration, or in expanding one setting. */
  public static final int CONFIG_WORK = 16 << 20;

  /** Bytes in a file that holds an ad, and characters in one expression. */
  public static final int AD_BYTES = 4 << 20;

  /** Characters in a daemon's address. One with two brokers has about 500. */
  public static final int ADDRESS_CHARS = 8192;

  /** Claims that one call may request. */
  public static final int CLAIMS_AT_ONCE = 10_000;

  /** The cores that one claim can count for. */
  public static final int CPUS = 9_999;

  /** Characters in a claim id. */
  public static final int ID_CHARS = 8192;

  /** Bytes in a file of claim ids. It may hold the replies to {@link #CLAIMS_AT_ONCE} requests. */
  public static final int ID_FILE_BYTES = 256 << 20;

  /** Characters in one line of a file that is read a line at a time. JSON may be one line. */
  public static final int LINE_CHARS = 16 << 20;

  /** Bytes in a file of tokens, certificates, a private key or known hosts. */
  public static final int CREDENTIAL_BYTES = 4 << 20;

  /** Characters in one token. */
  public static final int TOKEN_CHARS = 16_384;

  /** Bytes that a daemon may send during one TLS handshake. */
  public static final int TLS_HANDSHAKE_BYTES = 1 << 20;

  /** Bytes in a job's ad, as a file and on the wire. */
  public static final int JOB_BYTES = 1 << 20;

  /** Levels of brackets, calls, conditionals and signs in an expression. */
  public static final int EXPRESSION_DEPTH = 100;

  /**
   * Operands in an expression, which bounds its chains and lists. A sign or a dot counts as one.
   */
  public static final int EXPRESSION_OPERANDS = 50_000;

  /**
   * Levels of the tree that a daemon evaluates, where each operator of a flat chain is one. A
   * startd's stack overflows from about 17,000.
   */
  public static final int DAEMON_DEPTH = 1000;

  /** Levels above a circular reference. HTCondor 23 follows it 400 times, and crashes from 70. */
  public static final int CIRCULAR_REFERENCE_DEPTH = 10;

  /** Attributes in a job's ad. With 100,000, an activation takes many seconds. */
  public static final int JOB_ATTRIBUTES = 10_000;

  /** Levels that one evaluation may descend, through expressions and the attributes they name. */
  public static final int EVALUATION_DEPTH = 400;

  /** Steps in one evaluation: a step is an operation, or a character that a function handles. */
  public static final int EVALUATION_STEPS = 5_000_000;

  /** Characters in the pattern of a call of {@code regexp}. */
  public static final int REGEXP_LENGTH = 1000;

  private Limits() {}
}
