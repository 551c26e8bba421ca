package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;

import org.condorcod.testing.Await;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;

/** What a fault could leave behind on an execute machine. */
final class Leftovers {
  private Leftovers() {}

  /** Waits for the leases, and then for no claim, starter, marked process or suspended slot. */
  static void assertNone(Pool pool, String marker) {
    Await.until("every claim to go", () -> pool.claims().isEmpty());
    ProcessHandle startd = pool.daemon("STARTD").orElseThrow();
    Await.until(
        "every starter to end",
        () ->
            startd
                .children()
                .noneMatch(child -> child.info().command().orElse("").endsWith("starter")));
    assertThat(Processes.withMarker(marker)).isEmpty();
    assertThat(pool.run("condor_status", "-direct", pool.startd(), "-af", "RunningCODJob"))
        .as("whether each slot keeps batch jobs suspended")
        .isEqualTo("undefined\nundefined\n");
  }
}
