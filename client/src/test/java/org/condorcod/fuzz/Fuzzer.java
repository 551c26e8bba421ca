package org.condorcod.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What Jazzer calls. {@code client/src/test/fuzz/run} starts it. */
public final class Fuzzer {
  private static Target target;

  private Fuzzer() {}

  /** Takes the target's name, and the folder to put its seeds in. */
  public static void fuzzerInitialize(String[] arguments) throws IOException {
    target = Target.valueOf(arguments[0].toUpperCase(Locale.ROOT));
    List<String> seeds = target.seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.writeString(Path.of(arguments[1], "seed-" + i), seeds.get(i), ISO_8859_1);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) {
    target.accepts(input);
  }
}
