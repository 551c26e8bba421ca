package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.WorkerOptions;
import org.condorcod.Workers;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

/** Short tasks on held claims, beside Slurm's {@code srun} and beside a {@code request}. */
class TasksBenchmark {
  private static final int ROUNDS = 7;
  private static final int TASKS = 21;

  @Test
  void onAWarmWorkerAndOnASuspendedOne() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production");
        Slurm slurm = new Slurm(pool.newFolder());
        CodClient cod =
            CodClient.builder()
                .environment(pool.environment())
                .tokenFile(pool.token("coduser2"))
                .build();
        Workers workers =
            cod.workers(
                ClaimRequest.on(Target.pool()),
                Spread.of(1),
                WorkerOptions.create().suspendingAfter(Duration.ofSeconds(4)))) {
      time(workers, 200);
      var warm = new Comparison(pool, "STARTD", "SHARED_PORT");
      for (int i = 0; i < ROUNDS; i++) {
        warm.round(() -> time(workers, TASKS), () -> slurm.time(TASKS));
      }
      warm.print("A task on a warm worker, beside srun true");

      var suspended = new Comparison(pool, "STARTD", "SHARED_PORT");
      for (int i = 0; i < ROUNDS; i++) {
        Await.until(
            "the worker to be suspended",
            () -> pool.claims().size() == 1 && pool.claims().get(0).containsValue("Suspended"));
        suspended.round(() -> time(workers, 1), () -> slurm.time(1));
      }
      suspended.print("The first task on a suspended worker, beside srun true");
    }
  }

  @Test
  void byEach() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      var user = new SiteUser(pool);
      for (int lines : List.of(500, 5000)) {
        var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
        for (int i = 0; i < (lines == 500 ? 3 : 1); i++) {
          comparison.round(
              () ->
                  new long[] {
                    user.timeIn(
                            "seq " + lines + " | \"$@\"",
                            0,
                            "run",
                            "--each",
                            "-",
                            "--count",
                            "2",
                            "--",
                            "true",
                            "{}")
                        / lines
                  },
              () ->
                  new long[] {
                    user.time("request", "--lease", "1"),
                    user.time("request", "--lease", "1"),
                    user.time("request", "--lease", "1")
                  },
              () -> Await.until("the claims to expire", () -> pool.claims().isEmpty()));
        }
        comparison.print(
            "Each of " + lines + " tasks on two workers, start included, beside a request");
      }
    }
  }

  private static long[] time(Workers workers, int tasks) {
    long[] nanos = new long[tasks];
    for (int i = 0; i < tasks; i++) {
      long start = System.nanoTime();
      Outcome outcome = workers.submit(Program.of("true")).join();
      nanos[i] = System.nanoTime() - start;
      assertThat(outcome.orThrow().exitStatus()).hasValue(0);
    }
    return nanos;
  }
}
