package org.condorcod.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a series of tar archives from a job as one, in bounded memory. The library by itself trusts
 * a header's size and checksum, and turns the bytes of a name that are not UTF-8 into question
 * marks. Here they become U+FFFD.
 */
final class TarReader extends TarArchiveInputStream {
  private static final int MOST_HEADER_BYTES = 1 << 20;
  private static final int MOST_HEADERS = 8;

  private final Budget budget;
  private int headers;
  private boolean decoded;

  TarReader(InputStream in) {
    this(new Budget(new BufferedInputStream(in, 64 << 10)));
  }

  private TarReader(Budget budget) {
    super(budget, ISO_8859_1.name());
    this.budget = budget;
  }

  /** The next entry, or null at the end. The last one's contents must have been read. */
  @Nullable TarArchiveEntry next() throws IOException {
    headers = 0;
    decoded = false;
    budget.left = MOST_HEADER_BYTES;
    TarArchiveEntry entry = getNextEntry();
    budget.left = Long.MAX_VALUE;
    if (entry != null && entry.isSparse()) {
      throw new IOException("A sparse entry");
    }
    return decode(entry);
  }

  /** The library calls this again after each header that only describes the next one. */
  @Override
  public @Nullable TarArchiveEntry getNextEntry() throws IOException {
    TarArchiveEntry before = headers == 0 ? null : getCurrentEntry();
    if (++headers > MOST_HEADERS || (before != null && before.isGlobalPaxHeader())) {
      throw new IOException("Headers that pile up");
    }
    TarArchiveEntry entry = super.getNextEntry();
    if (entry != null && !entry.isCheckSumOK()) {
      throw new IOException("A damaged header");
    }
    // The names of a pax header are decoded already, and are about to replace these.
    return before != null && before.isPaxHeader() ? decode(entry) : entry;
  }

  /** Passes over the zeros that end each archive. */
  @Override
  protected byte @Nullable [] readRecord() throws IOException {
    byte[] record;
    while ((record = super.readRecord()) != null && isEOFRecord(record)) {
      budget.left += record.length;
    }
    return record;
  }

  private @Nullable TarArchiveEntry decode(@Nullable TarArchiveEntry entry) {
    if (entry != null && !decoded) {
      entry.setName(new String(entry.getName().getBytes(ISO_8859_1), UTF_8));
      entry.setLinkName(new String(entry.getLinkName().getBytes(ISO_8859_1), UTF_8));
      decoded = true;
    }
    return entry;
  }

  /** Fails once it has given more bytes than are left. */
  private static final class Budget extends ProxyInputStream {
    long left;

    Budget(InputStream in) {
      super(in);
    }

    @Override
    protected void afterRead(int count) throws IOException {
      left -= Math.max(count, 0);
      if (left < 0) {
        throw new IOException("A header that is too large");
      }
    }

    /** The library asks at each entry, and has no use for the answer. */
    @Override
    public int available() {
      return 0;
    }
  }
}
