package org.condorcod.internal.transfer;

import static org.apache.commons.compress.archivers.tar.TarConstants.CHKSUMLEN;
import static org.apache.commons.compress.archivers.tar.TarConstants.CHKSUM_OFFSET;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_GNUTYPE_LONGNAME;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_LINK;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_PAX_EXTENDED_HEADER_LC;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_SYMLINK;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.condorcod.fuzz.Scratch;

/** Passes a fuzzer's input to the reader of a job's downloads. */
public final class TransferFuzzing {
  public static final String DOWNLOADS_SEED =
      Tars.folder("./d/./")
          + Tars.file("./d/./a", 0755, "ab")
          + Tars.link(LF_LINK, "./d/hard", "./d/a")
          + Tars.link(LF_SYMLINK, "./d/soft", "../..")
          + Tars.prefix(LF_GNUTYPE_LONGNAME, "./d/long\0")
          + Tars.folder("./d/l", 0555)
          + Tars.prefix(LF_PAX_EXTENDED_HEADER_LC, "19 path=./d/long/b\n13 mtime=1.5\n")
          + Tars.file("./d/b", "b")
          + Tars.file("./d/soft", "ab")
          + Tars.WHOLE
          + "\0".repeat(1024)
          + Tars.file("./f", "x")
          + Tars.WHOLE;

  private TransferFuzzing() {}

  /**
   * Whether d and f were both downloaded. Nothing else may be left, in or beside the folder, and
   * they may hold no link, special file or set-id bit.
   */
  public static boolean downloads(byte[] input, Scratch scratch) throws IOException {
    Path here = Files.createDirectories(scratch.folder().resolve("a/b"));
    String failure;
    try (var downloads = new Downloads(List.of("d", "f"), here, count -> {})) {
      var in = new ByteArrayInputStream(withChecksums(input));
      downloads.unpack(in);
      failure = downloads.commit(Map.of()).map(Throwable::getMessage).orElse("");
      if (in.available() > 0 || failure.matches("(?s).*[\\p{Cc}&&[^\n]].*")) {
        throw new AssertionError(in.available() + " bytes are unread, after: " + failure);
      }
    }
    check(scratch.folder(), here);
    return failure.isEmpty();
  }

  private static void check(Path path, Path here) throws IOException {
    boolean asked = path.startsWith(here.resolve("d")) || path.startsWith(here.resolve("f"));
    boolean isPlain = Files.isDirectory(path) || Files.isRegularFile(path);
    boolean isSafe = isPlain && !Files.isSymbolicLink(path) && Trees.mode(path).length() < 4;
    if (!here.startsWith(path) && !(asked && isSafe)) {
      throw new AssertionError("A download left " + path);
    } else if (Files.isDirectory(path)) {
      try (Stream<Path> children = Files.list(Trees.chmod(path, 0700))) {
        for (Path child : children.toList()) {
          check(child, here);
        }
      }
    }
  }

  /** Or nearly every change to a header would be refused at once. */
  private static byte[] withChecksums(byte[] input) {
    byte[] output = input.clone();
    for (int at = 0; at + 512 <= input.length; at += 512) {
      byte[] header = Arrays.copyOfRange(input, at, at + 512);
      if (TarArchiveInputStream.matches(header, header.length)) {
        Arrays.fill(header, CHKSUM_OFFSET, CHKSUM_OFFSET + CHKSUMLEN, (byte) ' ');
        long sum = TarUtils.computeCheckSum(header);
        TarUtils.formatCheckSumOctalBytes(sum, output, at + CHKSUM_OFFSET, CHKSUMLEN);
      }
    }
    return output;
  }
}
