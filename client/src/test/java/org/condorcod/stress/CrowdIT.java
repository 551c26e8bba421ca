package org.condorcod.stress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Starters;
import org.junit.jupiter.api.Test;

/** Many programs of one client, of which none pays for the others. */
@Extended
class CrowdIT {
  private static final Duration LEASE = Duration.ofSeconds(15);

  /** Whatever waits for a dead peer waits longer than the test does. */
  private static final Duration TIMEOUT = Await.PATIENCE.multipliedBy(5);

  private final String nap = "600." + System.nanoTime();
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  @Test
  void twoHundredOnOneStartdKeepTheDefaultLease() {
    try (Pool pool = Pool.start(Condor.V25, "production");
        CodClient cod = user(pool).build()) {
      List<Outcome> outcomes = cod.run(direct(pool), Spread.of(200), shell("sleep 45; echo done"));
      assertThat(outcomes).hasSize(200);
      assertSucceeded(outcomes);
      assertThat(printed("done")).isEqualTo(200);
      assertThat(pool.claims()).isEmpty();
    }
  }

  @Test
  void stoppedStartersAndSilentRoutesHoldUpNoOtherProgram() throws Exception {
    try (Pool pool = Pool.start(Condor.V25, "production");
        var relay = new Relay(pool.startd());
        CodClient cod = user(pool).timeout(TIMEOUT).build()) {
      String far = "echo up; exec sleep 600";
      var silent = start(cod, ClaimRequest.on(relay.target()), 16, far);
      Await.until("the far programs", () -> printed("up") == 16 || silent.isDone());

      // A copy prints each step when it is told to, so all its output must get through in turn.
      String near =
          """
          echo up
          [ $CONDOR_COD_INDEX -ge 12 ] || exec sleep %s
          for step in 1 2 3 4 5 6; do
            until [ -e /run/step$step ]; do sleep 0.5; done
            sleep 3; echo step$step
          done
          """;
      var copies = start(cod, direct(pool).withLease(LEASE), 20, near.formatted(nap));
      Await.until("the near programs", () -> printed("up") == 36 && sleepers().size() == 12);

      List<ProcessHandle> sleepers = sleepers();
      List<ProcessHandle> starters = sleepers.stream().map(Starters::above).toList();
      signal("STOP", starters);
      relay.fallSilent();
      stepThrough(pool, 8);
      signal("CONT", starters);
      sleepers.forEach(ProcessHandle::destroy);

      assertSucceeded(copies.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS).subList(12, 20));
    }
  }

  /** The steps together take longer than a lease. */
  private void stepThrough(Pool pool, int copies) throws IOException {
    for (int i = 1; i <= 6; i++) {
      String step = "step" + i;
      Files.createFile(pool.dir().resolve("run").resolve(step));
      Await.until(step + " of every healthy copy", () -> printed(step) == copies);
    }
  }

  private CompletableFuture<List<Outcome>> start(
      CodClient cod, ClaimRequest request, int copies, String script) {
    return CompletableFuture.supplyAsync(
        () -> cod.run(request, Spread.of(copies), shell(script)), run -> new Thread(run).start());
  }

  private List<ProcessHandle> sleepers() {
    return Processes.withMarker(nap).stream()
        .filter(process -> process.info().command().orElse("").endsWith("/sleep"))
        .toList();
  }

  private Program shell(String script) {
    return Program.of("sh", "-c", script).inScratchFolder().relayingTo(out, out);
  }

  private long printed(String line) {
    return out.toString(UTF_8).lines().filter(line::equals).count();
  }

  private static void assertSucceeded(List<Outcome> outcomes) {
    assertThat(outcomes)
        .filteredOn(end -> end.failure().isPresent() || end.exitStatus().orElse(1) != 0)
        .isEmpty();
  }

  private static void signal(String name, List<ProcessHandle> processes) {
    List<String> kill = new ArrayList<>(List.of("sh", "-c", "kill -s $0 \"$@\"", name));
    processes.forEach(process -> kill.add(Long.toString(process.pid())));
    Exit.of(new ProcessBuilder(kill)).outOrFail();
  }

  private static ClaimRequest direct(Pool pool) {
    return ClaimRequest.on(Target.address(DaemonAddress.parse(pool.startd())));
  }

  private static CodClient.Builder user(Pool pool) {
    return CodClient.builder().environment(pool.environment()).tokenFile(pool.token("coduser2"));
  }
}
