package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.concurrent.Interrupts;
import org.condorcod.internal.helper.Script;

/**
 * One claim whose program is {@code worker.sh}. Orders are its input and answers its output, so
 * tasks get all that a program gets: its environment and container, its lease, and streams that
 * outlast a broken connection. It is for one thread, but for {@link #job}.
 */
final class Worker {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(20);

  /** The worker's job has ended before an answer came. */
  static final class Lost extends Exception {
    private static final long serialVersionUID = 1;
    final CodException why;

    Lost(CodException why) {
      super(why);
      this.why = why;
    }
  }

  final ClaimHandle claim;
  final RunningCopy job;
  final Answers out;
  final Answers err;
  private final PieceStream orders = new PieceStream();
  private boolean suspended;

  /** Returns once the worker takes tasks. After a failure the claim is released. */
  Worker(ProgramRunner runner, ClaimHandle claim, List<Path> shared) {
    String mark = UUID.randomUUID().toString();
    this.claim = claim;
    out = new Answers(mark);
    err = new Answers(mark);
    RunPlan plan;
    try {
      plan = plan(shared, mark, program -> program.withInput(orders).relayingTo(out, err));
    } catch (CodException e) {
      claim.close();
      throw e;
    }
    job = runner.startAndRelease(claim, plan);
    var unused = job.result().thenRun(orders::end);
    try {
      await(out, () -> {}).close();
    } catch (Lost | CodException e) {
      CodException failure = e instanceof Lost lost ? lost.why : (CodException) e;
      throw failure.withClaimsLeft(close());
    }
  }

  /** Fails if the files cannot be uploaded. */
  static RunPlan check(List<Path> shared) {
    return plan(shared, "", program -> program);
  }

  private static RunPlan plan(List<Path> shared, String mark, UnaryOperator<Program> withStreams) {
    Script script =
        Script.named("worker.sh")
            .with("mark", mark)
            .with("hasShared", shared.isEmpty() ? "no" : "yes");
    Program program = Program.of(script.asProgram()).named("worker").inScratchFolder();
    for (Path path : shared) {
      program = program.uploading(path);
    }
    return new RunPlan(withStreams.apply(program), false);
  }

  Outcome blankOutcome() {
    return job.blankOutcome();
  }

  boolean hasEnded() {
    return job.result().isDone();
  }

  boolean isAwake() {
    return !suspended && !hasEnded();
  }

  /** After a failure it may be suspended all the same, so it counts as that. */
  void suspend() {
    suspended = true;
    claim.commands().suspend();
  }

  void resume() {
    try {
      claim.commands().resume();
    } catch (CodException e) {
      if (e.reason() != Reason.WRONG_STATE || hasEnded()) {
        throw e;
      }
    }
    suspended = false;
  }

  void order(String line) {
    send((line + "\n").getBytes(UTF_8));
  }

  void send(byte[] bytes) {
    orders.add(bytes);
  }

  /** The stream's next answer, which the caller closes. */
  Spool await(Answers stream, Runnable meanwhile) throws Lost {
    try {
      while (true) {
        boolean ended = hasEnded();
        Spool answer = stream.poll(ended ? Duration.ZERO : CHECK_INTERVAL);
        if (answer != null) {
          return answer;
        } else if (ended) {
          throw new Lost(
              job.result()
                  .join()
                  .failure()
                  .orElseGet(
                      () ->
                          new CodException(
                              Reason.OUTCOME_UNKNOWN, "Its job was ended from outside.")));
        }
        meanwhile.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Interrupts.cancelled();
    }
  }

  /** Ends the job and releases the claim. Returns the claims that are left. Thread-safe. */
  List<String> close() {
    RunningCopy.stopAll(List.of(job));
    out.close();
    err.close();
    return job.result().join().failure().map(CodException::claimsLeft).orElse(List.of());
  }
}
