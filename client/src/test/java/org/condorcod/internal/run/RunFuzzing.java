package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.fuzz.Scratch;

/** Passes a fuzzer's input to the parsers of what a job sends. */
public final class RunFuzzing {
  public static final String DOWNLOADS_SEED =
      "next|0|./d|folder|0|./d|runnable|2|./d/a|abnext|0|./f|file|1|./f|xend|0||"
          .replace('|', '\0');
  public static final String STATUS_SEED =
      "folder here\nstarted\nfull out 4096\nfed\nexit 3\nend\n";

  private RunFuzzing() {}

  /** Whether d and f were both downloaded. Nothing else may be left, in or beside the folder. */
  public static boolean downloads(byte[] input, Scratch scratch) throws IOException {
    Path here = Files.createDirectories(scratch.folder().resolve("a/b"));
    boolean whole;
    try (var downloads = new Downloads(List.of("d", "f"), here, count -> {})) {
      downloads.accept(Arrays.copyOf(input, input.length / 2));
      downloads.accept(Arrays.copyOfRange(input, input.length / 2, input.length));
      whole = downloads.commit().isEmpty();
    }
    try (Stream<Path> paths = Files.walk(scratch.folder())) {
      List<Path> stray =
          paths
              .filter(path -> !here.startsWith(path))
              .filter(path -> !path.startsWith(here.resolve("d")))
              .filter(path -> !path.startsWith(here.resolve("f")))
              .toList();
      if (!stray.isEmpty()) {
        throw new AssertionError("A download left " + stray);
      }
    }
    return whole;
  }

  /** Whether the log gives an exit status, which must not depend on how its bytes arrive. */
  public static boolean status(byte[] input) {
    var whole = new StatusLog();
    whole.accept(input);
    var inPieces = new StatusLog();
    for (byte next : input) {
      inPieces.accept(new byte[] {next});
    }
    if (!whole.exitStatus.equals(inPieces.exitStatus) || whole.ended != inPieces.ended) {
      throw new AssertionError("Read in two ways: " + new String(input, ISO_8859_1));
    }
    return whole.exitStatus.isPresent();
  }
}
