package org.condorcod.internal.text;

/**
 * The most that is accepted from a file, a caller or a peer. Each is well above what real pools
 * send; past it the failure is {@code LIMIT_EXCEEDED}.
 */
public final class Limits {
  /** Attributes in one ad. A slot's ad grows by up to eight for each COD claim. */
  public static final int AD_ATTRIBUTES = 200_000;

  /** Bytes in a file that holds an ad, and characters in one expression. */
  public static final int AD_BYTES = 4 << 20;

  /** Bytes in a job's ad, as a file and on the wire. */
  public static final int JOB_BYTES = 1 << 20;

  /** Levels of brackets, calls, conditionals and signs in an expression. */
  public static final int EXPRESSION_DEPTH = 100;

  /** Operands and operators in an expression. */
  public static final int EXPRESSION_TOKENS = 500_000;

  /** Levels that one evaluation may descend, through expressions and the attributes they name. */
  public static final int EVALUATION_DEPTH = 400;

  /** Steps in one evaluation: a step is an operation, or a character that a function handles. */
  public static final int EVALUATION_STEPS = 5_000_000;

  private Limits() {}
}
