package org.condorcod.internal.locate;

import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;

/** Estimates the memory that is kept of one query's reply, and stops it before the heap is full. */
final class ReplyBudget {
  private static final int BYTES_PER_OBJECT = 100;
  private static final int OBJECTS_PER_ADDRESS = 8;
  private static final long OBJECTS_PER_SUMMARY = 4;

  private final long limit = Runtime.getRuntime().maxMemory() / 2;
  private long used;
  private int ads;

  /** Counts an ad, of which the caller keeps at most a small summary. */
  void countAd() {
    if (++ads > Limits.REPLY_ADS) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "The reply to a query went past the limit of "
              + Limits.REPLY_ADS
              + " ads. Check that the address is an HTCondor daemon's.");
    }
    use(OBJECTS_PER_SUMMARY * BYTES_PER_OBJECT);
  }

  /** Counts an ad's content, for an ad that is kept. */
  void countContent(ClassAd ad) {
    for (String line : ad.lines()) {
      use(2L * (BYTES_PER_OBJECT + line.length()));
    }
  }

  /** Counts an address that is kept both as text and in parts. */
  void countAddress(String address) {
    use((long) OBJECTS_PER_ADDRESS * (BYTES_PER_OBJECT + address.length()));
  }

  private void use(long bytes) {
    used += bytes;
    if (used > limit) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "After "
              + ads
              + " ads, the reply to a query would need over half of this JVM's memory ("
              + (limit >> 20)
              + " MiB). Ask for fewer slots, or give the JVM more memory with -Xmx.");
    }
  }
}
