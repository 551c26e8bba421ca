package org.condorcod.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.compress.archivers.tar.TarConstants.DEFAULT_RCDSIZE;
import static org.apache.commons.compress.archivers.tar.TarConstants.GNU_LONGLINK;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_GNUTYPE_LONGNAME;
import static org.apache.commons.compress.archivers.tar.TarConstants.NAMELEN;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipEncoding;

/**
 * What stands between the files' contents in a tar stream. It is in GNU's form, because busybox
 * reads no times from pax headers. The library's own stream is not used: it copies contents 512
 * bytes at a time, and encodes a long name again for each character that it cuts off.
 */
final class TarHeaders {
  private static final FileTime EPOCH = FileTime.fromMillis(0);
  private static final ZipEncoding SHORT_NAMES = new ShortNames();

  private TarHeaders() {}

  /** The header of a file, or of a folder if the name ends with a slash. */
  static byte[] of(String name, int mode, FileTime modified, long size) {
    var entry = new TarArchiveEntry(name, true);
    entry.setMode(mode);
    byte[] header = encode(entry, modified, size);
    byte[] longName = name.getBytes(UTF_8);
    if (longName.length < NAMELEN) {
      return header;
    }
    int withZero = longName.length + 1;
    int last = DEFAULT_RCDSIZE + withZero + padding(withZero);
    return ByteBuffer.allocate(last + header.length)
        .put(encode(new TarArchiveEntry(GNU_LONGLINK, LF_GNUTYPE_LONGNAME), EPOCH, withZero))
        .put(longName)
        .put(last, header)
        .array();
  }

  /** An empty file of this name, and then the zeros that end an archive. */
  static byte[] last(String name) {
    return Arrays.copyOf(of(name, 0600, EPOCH, 0), 3 * DEFAULT_RCDSIZE);
  }

  /** How many zeros follow contents of this size. */
  static int padding(long size) {
    return Math.floorMod(-size, DEFAULT_RCDSIZE);
  }

  private static byte[] encode(TarArchiveEntry entry, FileTime modified, long size) {
    entry.setLastModifiedTime(modified);
    entry.setSize(size);
    byte[] header = new byte[DEFAULT_RCDSIZE];
    try {
      entry.writeEntryHeader(header, SHORT_NAMES, /* starMode= */ true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return header;
  }

  /** UTF-8, cut to what a header holds. */
  private static final class ShortNames implements ZipEncoding {
    @Override
    public ByteBuffer encode(String name) {
      byte[] bytes = name.getBytes(UTF_8);
      return ByteBuffer.wrap(bytes, 0, Math.min(bytes.length, NAMELEN));
    }

    @Override
    public boolean canEncode(String name) {
      return true;
    }

    @Override
    public String decode(byte[] bytes) {
      return new String(bytes, UTF_8);
    }
  }
}
