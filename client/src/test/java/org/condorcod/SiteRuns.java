package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;

import java.io.ByteArrayOutputStream;
import org.condorcod.testing.Await;
import org.condorcod.testing.Pool;

/** Shell scripts that an ordinary user runs on a {@code production} pool, and what they print. */
final class SiteRuns {
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  static CodClient.Builder user(Pool pool) {
    return as("coduser2", pool);
  }

  static Outcome run(Pool pool, Program program) {
    try (CodClient cod = user(pool).build()) {
      return cod.run(anySlot(pool), program);
    }
  }

  static void assertEnded(Outcome outcome, int status) {
    assertThat(outcome.failure()).isEmpty();
    assertThat(outcome.exitStatus()).hasValue(status);
  }

  /** Its time limit turns a hang into a failure. */
  Program program(String... command) {
    return Program.of(command)
        .inScratchFolder()
        .withTimeLimit(Await.PATIENCE)
        .relayingTo(output, output);
  }

  Program shell(String script) {
    return program("sh", "-c", script);
  }

  /** The output and the errors so far. */
  String printed() {
    return output.toString(UTF_8);
  }

  void awaitLine(String line) {
    Await.until("the line '" + line + "'", () -> printed().lines().anyMatch(line::equals));
  }
}
