package org.condorcod.property;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * What came of a case.
 *
 * @param status a number, or what happened instead
 * @param files describes each file and folder, by its path
 */
record Result(String status, Path out, Path err, Map<String, String> files) {
  /**
   * What a download of these paths must bring: folders and files, also those behind a link, and no
   * set-id bits.
   */
  static Map<String, String> toDownload(Path folder, List<String> paths) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (String top : paths) {
      for (Path path : walk(folder.resolve(top))) {
        if (Files.isRegularFile(path) || Files.isDirectory(path, NOFOLLOW_LINKS)) {
          files.put(folder.relativize(path).toString(), describe(path.toRealPath(), ~06000));
        }
      }
    }
    return files;
  }

  /** All that is in the folder. */
  static Map<String, String> downloaded(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (Path path : walk(folder)) {
      files.put(folder.relativize(path).toString(), describe(path, ~0));
    }
    files.remove("");
    return files;
  }

  /** How the other result differs from this one, in words. */
  List<String> differences(Result other) throws IOException {
    List<String> found = new ArrayList<>();
    if (!status.equals(other.status)) {
      found.add(difference("status", status, other.status));
    }
    compare("output", out, other.out, found);
    compare("errors", err, other.err, found);
    var paths = new TreeSet<>(files.keySet());
    paths.addAll(other.files.keySet());
    paths.stream()
        .filter(path -> !Objects.equals(files.get(path), other.files.get(path)))
        .limit(3)
        .forEach(path -> found.add(difference(path, files.get(path), other.files.get(path))));
    return found;
  }

  private static String difference(String what, String direct, String run) {
    return what + "\n    directly: " + direct + "\n    by run:   " + run;
  }

  private static void compare(String stream, Path direct, Path run, List<String> found)
      throws IOException {
    long at = Files.mismatch(direct, run);
    if (at >= 0) {
      found.add(difference(stream + " at byte " + at, around(direct, at), around(run, at)));
    }
  }

  private static String around(Path file, long at) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Math.max(0, at - 30));
      String text = new String(in.readNBytes(150), ISO_8859_1);
      return Files.size(file) + " bytes, " + text.replace("\n", "\\n").replaceAll("[^ -~]", "?");
    }
  }

  private static List<Path> walk(Path top) throws IOException {
    try (Stream<Path> paths = Files.walk(top)) {
      return paths.toList();
    }
  }

  private static String describe(Path path, int modeMask) throws IOException {
    var sum = new CRC32();
    if (Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      sum.update(Files.readAllBytes(path));
    }
    int mode = (Integer) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) & modeMask;
    long time = Files.getLastModifiedTime(path, NOFOLLOW_LINKS).to(TimeUnit.SECONDS);
    return "mode " + Integer.toOctalString(mode) + ", time " + time + ", sum " + sum.getValue();
  }
}
