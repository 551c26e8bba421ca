package org.condorcod.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipEncodingHelper;

/** Tar entries that no honest tar would write. Each character of these strings is one byte. */
final class Tars {
  /** What {@code pack} ends a whole path with. */
  static final String WHOLE = entry(TarConstants.LF_CHR, "null", 0666, "", "");

  private Tars() {}

  static String folder(String name) {
    return folder(name, 0755);
  }

  static String folder(String name, int mode) {
    return entry(TarConstants.LF_DIR, name, mode, "", "");
  }

  static String file(String name, String content) {
    return file(name, 0644, content);
  }

  static String file(String name, int mode, String content) {
    return entry(TarConstants.LF_NORMAL, name, mode, "", content);
  }

  static String link(byte kind, String name, String target) {
    return entry(kind, name, 0644, target, "");
  }

  /** A header of the kind that describes the next one. */
  static String prefix(byte kind, String content) {
    return entry(kind, "prefix", 0644, "", content);
  }

  static String header(byte kind, String name, int mode, String target, long size) {
    var entry = new TarArchiveEntry(name, kind, true);
    entry.setMode(mode);
    entry.setLinkName(target);
    entry.setSize(size);
    entry.setModTime(1_000_000_000_000L);
    byte[] header = new byte[512];
    try {
      entry.writeEntryHeader(header, ZipEncodingHelper.getZipEncoding(ISO_8859_1), true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new String(header, ISO_8859_1);
  }

  private static String entry(byte kind, String name, int mode, String target, String content) {
    String padding = "\0".repeat(-content.length() & 511);
    return header(kind, name, mode, target, content.length()) + content + padding;
  }
}
