package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.internal.run.FakeJob.GRACE;
import static org.condorcod.internal.run.FakeJob.LEASE;
import static org.condorcod.internal.run.FakeJob.TIMEOUT;
import static org.condorcod.internal.run.ProgramSupervisor.PATIENCE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.condorcod.Program;
import org.condorcod.Signal;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.internal.run.ProgramSupervisor.State;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProgramSupervisorTest {
  private static final Duration MOMENT = Duration.ofMillis(1);

  private final CodException cut = new CodException(Reason.CONNECTION_LOST, "Cut.");
  private final FakeJob job = new FakeJob();
  private final RunThreads threads = new RunThreads();
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final Program program = Program.of("job").inScratchFolder().relayingTo(out, out);
  private final CountDownLatch reader = new CountDownLatch(1);
  private long now;
  private ProgramSupervisor supervisor;

  @AfterEach
  void closeThreads() {
    reader.countDown();
    threads.close();
  }

  private void start(Program wanted) {
    var plan = new RunPlan(wanted, false);
    plan.begin(1, threads);
    plan.input().ifPresent(feed -> feed.listen(() -> {}));
    var io = new ProgramIo(job, plan, 0, "slot1", threads);
    supervisor = new ProgramSupervisor(job, io, wanted.timeLimit(), () -> now, () -> 1);
    job.say("started");
    assertThat(after(Duration.ZERO)).isEqualTo(State.RUNNING);
  }

  /** Moves the clock, and takes one step. */
  private State after(Duration time) {
    now += time.toNanos();
    supervisor.step();
    return supervisor.state();
  }

  /** Takes steps until the condition holds, while the clock stands still. */
  private void stepUntil(BooleanSupplier condition) {
    Await.until(
        "the supervisor",
        () -> {
          supervisor.step();
          return condition.getAsBoolean();
        });
  }

  private List<Reason> reasonsAtTheEnd() {
    stepUntil(() -> supervisor.state() == State.ENDED);
    return supervisor.failures().stream().map(CodException::reason).distinct().toList();
  }

  private OutputStream stalled() {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        try {
          reader.await();
        } catch (InterruptedException e) {
          throw new InterruptedIOException();
        }
        out.write(one);
      }
    };
  }

  @Test
  void aProgramRunsDrainsAndCloses() {
    start(program);
    job.append("out.0", "one ");
    job.say("exit 3");
    assertThat(after(MOMENT)).isEqualTo(State.DRAINING);

    job.append("out.0", "two");
    job.say("size out 7", "size err 0", "end");

    assertThat(reasonsAtTheEnd()).isEmpty();
    assertThat(supervisor.exitStatus()).hasValue(3);
    assertThat(out).hasToString("one two");
    assertThat(job.calls).containsExactly("raise seen-0");
  }

  @Test
  void aCountThatDiffersIsAFailure() {
    start(program);
    job.append("out.0", "first\n");
    job.say("exit 0", "size out 13", "size err 0", "end");

    assertThat(reasonsAtTheEnd()).containsExactly(Reason.FILE_ERROR);
  }

  @Test
  void aCountThatIsMissingIsAFailure() {
    start(program);
    job.say("exit 0", "size out 0", "end");

    assertThat(reasonsAtTheEnd()).containsExactly(Reason.FILE_ERROR);
  }

  @Test
  void theLastWriteIsCheckedAlsoInAPrintStream() {
    var full = new PrintStream(OutputStream.nullOutputStream());
    full.close();
    start(program.relayingTo(full, out));
    job.append("out.0", "hi\n");
    job.exit(0);

    assertThat(reasonsAtTheEnd()).containsExactly(Reason.FILE_ERROR);
  }

  @Test
  void theFilesTakeTurnsAndASpoiledFlagIsFollowedByAMessage() {
    start(program);
    job.append("out.0", "abc");
    job.append("out.1", "def");
    job.say("full out 3");
    stepUntil(() -> out.size() == 6);
    job.say("again out 0");
    after(MOMENT);
    job.empty("out.0");
    job.append("out.0", "g");
    job.say("freed out", "full out 3", "exit 0", "size out 7", "size err 0", "end");

    assertThat(reasonsAtTheEnd()).isEmpty();
    assertThat(out).hasToString("abcdefg");
    assertThat(job.calls)
        .containsExactly("raise out-0", "tell out.told.0 yes", "raise out-1", "raise seen-0");
  }

  @Test
  void aFileThatIsUsedAgainTooSoonIsAFailure() {
    start(program);
    job.append("out.0", "new");
    job.say("full out 3", "freed out");

    assertThat(reasonsAtTheEnd()).containsExactly(Reason.PROTOCOL_ERROR);
    assertThat(out.size()).isZero();
  }

  @Test
  void aFileThatShrinksIsAFailure() {
    start(program);
    job.append("out.0", "first");
    stepUntil(() -> out.size() == 5);
    job.empty("out.0");

    assertThat(reasonsAtTheEnd()).containsExactly(Reason.PROTOCOL_ERROR);
  }

  @Test
  void aStopIsTermAndAfterTheGraceKill() {
    start(program);
    supervisor.stop(Vacate.GRACEFUL);

    assertThat(after(MOMENT)).isEqualTo(State.STOPPING);
    assertThat(after(GRACE.minus(MOMENT))).isEqualTo(State.STOPPING);
    assertThat(after(MOMENT)).isEqualTo(State.KILLING);
    after(MOMENT);
    job.exit(137);
    assertThat(reasonsAtTheEnd()).isEmpty();
    assertThat(job.calls)
        .containsExactly("tell signal.0 stop", "tell signal.1 kill", "raise seen-0");
  }

  @Test
  void aJobThatOutlivesKillIsDeactivated() {
    start(program);
    supervisor.stop(Vacate.FAST);

    assertThat(after(MOMENT)).isEqualTo(State.KILLING);
    assertThat(after(PATIENCE)).isEqualTo(State.CLOSING);
    assertThat(reasonsAtTheEnd()).containsExactly(Reason.OUTCOME_UNKNOWN);
    assertThat(job.calls).containsExactly("tell signal.0 kill", "deactivate");
  }

  @Test
  void whereNoHelperCanEndTheJobItsWatchdogIsAsked() {
    start(program);
    job.endFailure = new CodException(Reason.JOB_CONTROL_FAILED, "No helper.");
    supervisor.abandon(cut);
    after(MOMENT);
    job.alive = false;

    assertThat(reasonsAtTheEnd()).containsExactly(Reason.CONNECTION_LOST);
    assertThat(job.calls).containsExactly("deactivate", "tell signal.0 end");
  }

  @Test
  void signalsKeepTheirOrderAndNumbersThroughAnOutage() {
    start(program);
    job.channelFailure = cut;
    supervisor.signal(Signal.USR1);
    supervisor.signal(Signal.QUIT);
    assertThat(after(MOMENT)).isEqualTo(State.RUNNING);

    job.channelFailure = null;

    assertThat(after(MOMENT)).isEqualTo(State.RUNNING);
    assertThat(job.calls).containsExactly("tell signal.0 usr1", "tell signal.1 quit");
  }

  @Test
  void withNoMessagesASignalIsRaisedUntilTheStatusShowsIt() {
    start(program);
    job.takesMessages = false;
    supervisor.signal(Signal.USR2);
    after(MOMENT);
    after(MOMENT);
    job.say("signalled 1");
    after(MOMENT);
    after(MOMENT);

    assertThat(job.calls).containsExactly("raise usr2", "raise lease", "raise usr2", "raise lease");
  }

  @Test
  void theTimeLimitEndsTheProgramButWaitsForASlowReader() {
    start(program.withTimeLimit(Duration.ofHours(1)).relayingTo(stalled(), out));
    job.append("out.0", "slow");

    assertThat(after(Duration.ofHours(1).minus(MOMENT))).isEqualTo(State.RUNNING);
    assertThat(after(MOMENT)).isEqualTo(State.STOPPING);
    job.exit(143);
    assertThat(after(MOMENT)).isEqualTo(State.DRAINING);
    assertThat(after(Duration.ofDays(1))).isEqualTo(State.DRAINING);
    reader.countDown();
    assertThat(reasonsAtTheEnd()).containsExactly(Reason.TIMEOUT);
    assertThat(supervisor.failures().get(0).detail()).contains(Detail.TIME_LIMIT);
    assertThat(out).hasToString("slow");
  }

  @Test
  void aProgramThatEndedInTimeIsNotBlamedForASlowReader() {
    start(program.withTimeLimit(Duration.ofSeconds(1)));
    job.exit(0);
    after(Duration.ofSeconds(2));

    assertThat(reasonsAtTheEnd()).isEmpty();
  }

  @Test
  void afterAStopAStalledStreamIsGivenUpAndThatIsAFailure() {
    start(program.relayingTo(stalled(), out));
    job.append("out.0", "never read");
    job.exit(0);
    supervisor.stop(Vacate.GRACEFUL);

    assertThat(after(MOMENT)).isEqualTo(State.DRAINING);
    assertThat(after(PATIENCE)).isEqualTo(State.CLOSING);
    assertThat(reasonsAtTheEnd()).containsExactly(Reason.FILE_ERROR);
  }

  @Test
  void anOutageEndsTheRunOnlyOnceTheLeaseIsCertainlyOver() {
    start(program);
    job.channelFailure = cut;
    job.startdFailure = cut;

    assertThat(after(MOMENT)).isEqualTo(State.RUNNING);
    assertThat(after(LEASE)).isEqualTo(State.RUNNING);
    assertThat(after(TIMEOUT)).isEqualTo(State.CLOSING);
    assertThat(reasonsAtTheEnd()).containsExactly(Reason.CONNECTION_LOST);
    assertThat(supervisor.exitStatus()).isEmpty();
  }

  @Test
  void aJobThatHasGoneHasAnUnknownOutcome() {
    start(program);
    job.channelFailure = cut;
    job.alive = false;

    assertThat(reasonsAtTheEnd()).containsExactly(Reason.OUTCOME_UNKNOWN);
  }

  @Test
  void aLostClaimKillsARunningProgram() {
    start(program);
    job.loss = new CodException(Reason.CLAIM_NOT_FOUND, "Gone.");

    assertThat(after(MOMENT)).isEqualTo(State.KILLING);
    job.exit(137);
    assertThat(reasonsAtTheEnd()).containsExactly(Reason.CLAIM_NOT_FOUND);
  }

  @Test
  void aStartdThatRestartsAfterTheProgramsEndIsNoFailure() {
    start(program);
    job.say("exit 4");
    after(MOMENT);
    job.loss = new CodException(Reason.CLAIM_NOT_FOUND, "Gone.");
    job.startdFailure = new CodException(Reason.UNREACHABLE, "Down.");
    job.exit(4);
    assertThat(after(MOMENT)).isEqualTo(State.CLOSING);
    assertThat(after(PATIENCE)).isEqualTo(State.CLOSING);
    job.startdFailure = job.loss;

    assertThat(reasonsAtTheEnd()).isEmpty();
    assertThat(supervisor.exitStatus()).hasValue(4);
  }

  @Test
  void aStarterGetsTimeToRemoveTheScratchFolderButAWrapperThatStaysDoesNot() {
    start(program);
    job.endsWhenSeen = false;
    job.exit(0);
    stepUntil(() -> job.calls.contains("raise seen-0"));
    job.channelFailure = cut;
    after(PATIENCE);
    assertThat(after(PATIENCE)).isEqualTo(State.CLOSING);

    job.channelFailure = null;
    after(PATIENCE);

    assertThat(reasonsAtTheEnd()).isEmpty();
    assertThat(job.calls).containsExactly("raise seen-0", "deactivate");
  }

  @Test
  void inputIsSentWithItsEnd() {
    start(program.withInput(new ByteArrayInputStream("typed".getBytes(UTF_8))));

    stepUntil(() -> job.calls.size() == 2);

    assertThat(job.calls).containsExactly("send input.0 typed", "send input.1.last ");
  }
}
