package org.condorcod.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.util.Arrays;
import java.util.Random;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

/** A line to a running {@code cat} and back, by {@code run --stdin} and by {@code ssh}. */
class EchoBenchmark {
  private static final int ROUNDS = 3;
  private static final int LINES = 21;

  @Test
  void aLineAndBack() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      var user = new SiteUser(pool);
      var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
      comparison.rounds(
          ROUNDS,
          each -> echo(each, each.command("run", "--stdin", "--", "cat")),
          user,
          user.earlier(),
          () -> echo(user, user.command("ssh", "--", "cat")));
      comparison.print("A line to cat and back, beside ssh");
    }
  }

  /** The first line waits for the job to start, and does not count. */
  private static long[] echo(SiteUser user, ProcessBuilder cat) throws Exception {
    Process process = cat.start();
    BufferedReader answers = process.inputReader(UTF_8);
    var pauses = new Random(1);
    long[] nanos = new long[1 + LINES];
    try (BufferedWriter keyboard = process.outputWriter(UTF_8)) {
      for (int i = 0; i < nanos.length; i++) {
        // A typist's pause, so that the lines do not keep step with any polling.
        Thread.sleep(pauses.nextInt(500));
        long start = System.nanoTime();
        keyboard.write("line " + i + "\n");
        keyboard.flush();
        String answer = answers.readLine();
        nanos[i] = System.nanoTime() - start;
        assertThat(answer).isEqualTo("line " + i);
      }
    }
    user.awaitSuccess(process);
    return Arrays.copyOfRange(nanos, 1, nanos.length);
  }
}
