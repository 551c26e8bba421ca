package org.condorcod.internal.transfer;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.condorcod.testing.Exit;

/** Makes folders of files, and describes them so that two can be compared. */
final class Trees {
  private Trees() {}

  static Path file(Path top, String name, String content) throws IOException {
    Path file = top.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  static Path chmod(Path path, int mode) throws IOException {
    return Files.setAttribute(path, "unix:mode", mode);
  }

  static Path touch(Path path, String time) throws IOException {
    return Files.setLastModifiedTime(path, FileTime.from(Instant.parse(time + "T01:02:03Z")));
  }

  /** In octal. */
  static String mode(Path path) throws IOException {
    return Integer.toOctalString(
        (int) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) & 07777);
  }

  static void socket(Path path) throws IOException {
    try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(path));
    }
  }

  /** Makes what Java cannot. */
  static void sh(Path folder, String script) {
    Exit.of(new ProcessBuilder("bash", "-ec", script).directory(folder.toFile())).outOrFail();
  }

  /** The names, modes, times and sizes that are most often mishandled. */
  static Path awkward(Path top) throws IOException {
    for (String name :
        List.of(
            "-rf",
            " spaces ",
            "two\nlines",
            "back\\nslash\\",
            "[a]*?",
            "'\"$(x)`y`",
            "Report (final): 50%.csv",
            "tarfile.py",
            "..dots../...",
            "n".repeat(97),
            "n".repeat(98),
            "n".repeat(99),
            "n".repeat(255),
            "long/".repeat(200) + "end")) {
      file(top, name, "raise SystemExit(9)\r\n" + name);
    }
    for (int size : new int[] {0, 1, 511, 512, 513, 300_000}) {
      Files.write(top.resolve("size" + size), noise(size));
    }
    for (int mode : new int[] {0400, 0600, 0640, 0666, 0700, 0755}) {
      chmod(file(top, "mode" + Integer.toOctalString(mode), "x"), mode);
    }
    for (String time : List.of("1960-01-01", "1970-01-01", "2001-02-03", "2250-01-01")) {
      touch(file(top, time, "x"), time);
    }
    touch(Files.createDirectory(top.resolve("empty")), "2002-01-01");
    chmod(file(top, "private/a", "x").getParent(), 0700);
    Path inner = file(top, "read-only/inner/a", "x").getParent();
    touch(chmod(inner, 0555), "2003-01-01");
    touch(chmod(inner.getParent(), 0500), "2004-01-01");
    return top;
  }

  /** A line for everything in the folder, with its mode, its time in seconds and its contents. */
  static List<String> describe(Path top) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(top)) {
      for (Path path : paths.skip(1).sorted().toList()) {
        long time = Files.getLastModifiedTime(path, NOFOLLOW_LINKS).toInstant().getEpochSecond();
        boolean isFile = Files.isRegularFile(path, NOFOLLOW_LINKS);
        String content = isFile ? "file " + Arrays.hashCode(Files.readAllBytes(path)) : "";
        lines.add(top.relativize(path) + " " + mode(path) + " " + time + " " + content);
      }
    }
    return lines;
  }
}
