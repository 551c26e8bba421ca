package org.condorcod.property;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * A program with its input and files, all made from one seed.
 *
 * @param inputBytes negative for no input
 * @param upload the arguments of {@code tool make} for the folder {@code sent}, if there is one
 */
record Case(
    long seed, String script, int inputBytes, Optional<String> upload, List<String> downloads) {

  static Case of(long seed) {
    var dice = new Dice(seed);
    int inputBytes = dice.pick(-1, -1, -1, 0, 1, 5000, 65_537, 700_000, 3_000_000);
    boolean uploads = dice.oneIn(2);
    boolean makes = dice.oneIn(2);
    String script =
        "PATH=$PATH:/run/tools; ulimit -c 0\n"
            + (uploads ? "tool list sent\n" : "")
            + (makes ? "tool make" + RandomTree.named("made", dice, true) + "\n" : "")
            + new RandomScript(dice, inputBytes >= 0).text();
    List<String> downloads =
        makes
            ? uploads ? List.of("made", "sent") : List.of("made")
            : uploads && dice.oneIn(2) ? List.of("sent") : List.of();
    Optional<String> upload =
        uploads ? Optional.of(RandomTree.named("sent", dice, false)) : Optional.empty();
    return new Case(seed, script, inputBytes, upload, downloads);
  }

  List<String> command() {
    return List.of("sh", "-c", script, "program");
  }

  Optional<InputStream> input() {
    if (inputBytes < 0) {
      return Optional.empty();
    }
    byte[] bytes = new byte[inputBytes];
    new Random(seed).nextBytes(bytes);
    return Optional.of(new ByteArrayInputStream(bytes));
  }

  @Override
  public String toString() {
    return "Input: %s\nUpload: %s\nDownloads: %s\nScript:\n%s"
        .formatted(
            inputBytes < 0 ? "none" : inputBytes + " bytes",
            upload.orElse("none"),
            downloads,
            script);
  }
}
