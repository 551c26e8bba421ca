package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.Fixtures.startd;

import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Two clients command one claim at once. What is listed afterwards is what the processes do. */
@Extended
class CommandPairsIT {
  private enum Command {
    SUSPEND(Claim::suspend),
    RESUME(Claim::resume),
    DEACTIVATE(Claim::deactivate),
    RELEASE(Claim::release);

    @SuppressWarnings("ImmutableEnumChecker")
    final Consumer<Claim> action;

    Command(Consumer<Claim> action) {
      this.action = action;
    }
  }

  private static final List<List<Command>> HISTORIES =
      List.of(List.of(), List.of(Command.SUSPEND), List.of(Command.SUSPEND, Command.RESUME));

  /** Suspend and resume is the pair that can interleave in the most ways. */
  private static final int ROUNDS = Integer.getInteger("cod.rounds", 4);

  @ParameterizedTest
  @Versions
  void everyPairEndsInATrueState(Condor version) {
    try (Pool pool =
            Pool.start(
                version,
                "production",
                "batch",
                "NUM_CPUS = 1\nNUM_SLOTS = 1\nNUM_SLOTS_TYPE_1 = 1");
        CodClient one = as("coduser2", pool).build();
        CodClient other = as("coduser2", pool).build()) {
      ProcessHandle batchJob = new ExecuteMachine(pool).batchJobs(1).get(0);
      for (List<Command> history : HISTORIES) {
        for (Command first : Command.values()) {
          for (Command second : EnumSet.range(first, Command.RELEASE)) {
            int rounds = first == Command.SUSPEND && second == Command.RESUME ? ROUNDS : 1;
            for (int round = 0; round < rounds; round++) {
              new Trial(pool, one, other, batchJob).run(history, first, second);
            }
          }
        }
      }
    }
  }

  private record Trial(Pool pool, CodClient one, CodClient other, ProcessHandle batchJob) {
    void run(List<Command> history, Command first, Command second) {
      String nap = nap();
      String what = first + " and " + second + " after " + history;
      try (Claim claim = one.request(anySlot(pool))) {
        claim.activate(Job.command("/bin/sleep", nap).build());
        ProcessHandle job = sleepers(nap, 1).get(0);
        history.forEach(command -> command.action.accept(claim));

        var sent = CompletableFuture.runAsync(() -> send(second, other.claim(claim.id()), what));
        send(first, one.claim(claim.id()), what);
        sent.join();

        Await.until("a true state after " + what, () -> isTrue(job));
        assertThat(sleepers(nap).isEmpty())
            .as(what)
            .isEqualTo(second.compareTo(Command.DEACTIVATE) >= 0);
        assertThat(claim.info().isEmpty()).as(what).isEqualTo(second == Command.RELEASE);
      }
      Await.until(
          "all to be given back after " + what,
          () -> !Processes.isStopped(batchJob) && one.list(ClaimQuery.on(startd(pool))).isEmpty());
      assertThat(batchJob.isAlive()).isTrue();
    }

    /** One of the two may come too late. */
    private static void send(Command command, Claim claim, String what) {
      try {
        command.action.accept(claim);
      } catch (CodException e) {
        assertThat(e.reason())
            .as("%s: %s", what, e)
            .isIn(Reason.WRONG_STATE, Reason.CLAIM_NOT_FOUND);
      }
    }

    private boolean isTrue(ProcessHandle job) {
      ClaimState listed =
          one.list(ClaimQuery.on(startd(pool))).stream()
              .map(ClaimInfo::state)
              .findFirst()
              .orElse(ClaimState.IDLE);
      ClaimState real =
          !job.isAlive()
              ? ClaimState.IDLE
              : Processes.isStopped(job) ? ClaimState.SUSPENDED : ClaimState.RUNNING;
      return listed == real && Processes.isStopped(batchJob) == (real == ClaimState.RUNNING);
    }
  }
}
