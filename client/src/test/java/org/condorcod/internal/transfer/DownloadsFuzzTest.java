package org.condorcod.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.condorcod.internal.transfer.TransferFuzzing.DOWNLOADS_SEED;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.condorcod.fuzz.Scratch;
import org.condorcod.testing.Slow;
import org.junit.jupiter.api.Test;

/** A short, seeded run of the fuzz target. {@code -Dfuzz.runs} makes it longer. */
class DownloadsFuzzTest {
  private static final List<String> WORDS =
      List.of(
          "/",
          "/../",
          "/../../x",
          "soft/",
          "\0",
          "\033",
          "\377",
          "\200",
          "7777",
          "1",
          "2",
          "5",
          "6",
          "L",
          "K",
          "S",
          "x",
          "g",
          "null\0",
          "zero\0");

  /** Where a header has its name, mode, size, time, kind, link and the prefix of its name. */
  private static final int[] FIELDS = {0, 3, 4, 6, 103, 124, 132, 136, 156, 157, 160, 345};

  @Test
  void theSeedArrives() throws IOException {
    assertThat(arrives(DOWNLOADS_SEED)).isTrue();
  }

  @Test
  @Slow
  void noChangeToTheSeedDoesHarm() {
    Logger warnings = Logger.getLogger(TransferFuzzing.class.getPackageName());
    warnings.setLevel(Level.OFF);
    try {
      for (int seed = 0; seed < Integer.getInteger("fuzz.runs", 500); seed++) {
        String input = changed(new Random(seed));
        assertThatCode(() -> arrives(input)).as("seed %d", seed).doesNotThrowAnyException();
      }
    } finally {
      warnings.setLevel(null);
    }
  }

  private static String changed(Random random) {
    var input = new StringBuilder(DOWNLOADS_SEED);
    for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
      int record = 512 * random.nextInt(input.length() / 512);
      int field = record + FIELDS[random.nextInt(FIELDS.length)];
      String word = WORDS.get(random.nextInt(WORDS.size()));
      switch (random.nextInt(6)) {
        case 0 -> input.delete(record, record + 512);
        case 1 -> input.insert(512 * random.nextInt(8), input.substring(record, record + 512));
        case 2 -> input.setCharAt(record + random.nextInt(512), (char) random.nextInt(256));
        default -> input.replace(field, field + word.length(), word);
      }
    }
    return input.toString();
  }

  private static boolean arrives(String input) throws IOException {
    try (var scratch = new Scratch()) {
      return TransferFuzzing.downloads(input.getBytes(ISO_8859_1), scratch);
    }
  }
}
