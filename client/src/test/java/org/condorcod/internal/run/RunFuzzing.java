package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import org.condorcod.internal.run.RunProtocol.Outbound;

/** Passes a fuzzer's input to the parsers of what a job sends. */
public final class RunFuzzing {
  public static final String STATUS_SEED =
      """
      folder scratch
      started
      full out 4096
      again out 0
      freed out
      fed input
      signalled 1
      exit 3
      size out 5000
      note tar: a: denied
      download 0 failed
      end
      """;
  public static final String RECEIPT_SEED = "received upload.3 512\n";

  private RunFuzzing() {}

  /**
   * Whether the log gives an exit status. What it says must not depend on how its bytes arrive, and
   * none of it may be able to control a terminal.
   */
  public static boolean status(byte[] input) {
    var whole = new StatusLog(1);
    whole.accept(input);
    var inPieces = new StatusLog(1);
    for (byte next : input) {
      inPieces.accept(new byte[] {next});
    }
    String said = summary(whole);
    if (!said.equals(summary(inPieces)) || said.chars().anyMatch(Character::isISOControl)) {
      throw new AssertionError("Misread: " + new String(input, ISO_8859_1));
    }
    return whole.exitStatus.isPresent();
  }

  /** Whether the answer gives a size, which must lie within the file. */
  public static boolean receipt(byte[] input) {
    int size = JobSender.sizeIn(new String(input, ISO_8859_1), "upload.3", new byte[1000]);
    if (size < -1 || size > 1000) {
      throw new AssertionError("A size of " + size);
    }
    return size >= 0;
  }

  private static String summary(StatusLog log) {
    StatusLog.StreamStatus out = log.of(Outbound.OUT);
    return List.of(log.exitStatus, log.ended, log.notes, log.downloads, out.fullFiles, out.size)
        .toString();
  }
}
