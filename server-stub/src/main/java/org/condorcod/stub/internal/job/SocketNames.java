package org.condorcod.stub.internal.job;

import org.condorcod.stub.internal.Version;

/** The names that a startd gives its starters behind a shared port (shared_port_endpoint.cpp). */
final class SocketNames {
  // The constants of drand48, from POSIX.
  private static final long MULTIPLIER = 0x5DEECE66DL;
  private static final long INCREMENT = 0xB;
  private static final long SEED_LOW_BITS = 0x330E;
  private static final long MODULUS = 1L << 48;

  private SocketNames() {}

  /** The name of the startd's {@code sequence}th child, counted from 1. */
  static String of(Version version, String slot, long startdPid, long sequence) {
    String name = "%s_%04x_%s".formatted(startdPid, tag(startdPid), sequence);
    return version.isBefore9() ? name : slot + "_" + name;
  }

  /** The second random number of a generator that is seeded with the pid, cut to 16 bits. */
  private static int tag(long pid) {
    long state = next(next(pid << 16 | SEED_LOW_BITS));
    float random = (float) ((double) state / MODULUS);
    return (int) (random * 0x10000) & 0xFFFF;
  }

  private static long next(long state) {
    return (state * MULTIPLIER + INCREMENT) & (MODULUS - 1);
  }
}
