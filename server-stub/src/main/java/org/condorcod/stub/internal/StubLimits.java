package org.condorcod.stub.internal;

import org.condorcod.internal.text.Limits;

/** The most that a stub accepts or keeps. */
public final class StubLimits {
  /** Connections that a stub holds open. It hangs up on more. */
  public static final int CONNECTIONS = 512;

  /** Bytes in a message to a stub, before the sender has authenticated. */
  public static final int HANDSHAKE_BYTES = 64 << 10;

  /** Bytes in a request to a stub: room for the largest job, as any cipher frames it. */
  public static final int REQUEST_BYTES = 2 * Limits.JOB_BYTES;

  /** Slots of a stub. */
  public static final int SLOTS = 100_000;

  /** Claims on a stub. */
  public static final int CLAIMS = 50_000;

  /** Jobs that a stub runs at once. */
  public static final int JOBS = 1000;

  /** Sessions that a stub's daemon keeps. It forgets the one that was used longest ago. */
  public static final int SESSIONS = 10_000;

  /** Injected faults that are still to happen. */
  public static final int FAULTS = 1000;

  /** Bytes of memory that a stub's record of requests takes. It forgets the oldest. */
  public static final int RECORD_BYTES = 4 << 20;

  private StubLimits() {}
}
