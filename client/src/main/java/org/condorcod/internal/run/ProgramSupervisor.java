package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.condorcod.Signal;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.run.RunProtocol.Order;
import org.condorcod.internal.run.RunProtocol.Outbound;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** Follows a program whose output and status can be read. */
final class ProgramSupervisor implements Supervisor {
  /** How long a job gets to do what it was told, and a user's stream to take the last output. */
  static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Log LOG = Log.of(ProgramSupervisor.class);

  /** A program passes through these in order, and may skip any but the last two. */
  enum State {
    RUNNING,
    /** It is being sent TERM, and has the grace period. */
    STOPPING,
    /** It is being sent KILL. */
    KILLING,
    /** It has ended, and the rest of its output and its downloads are on their way. */
    DRAINING,
    /** Nothing more will be read, and the claim is becoming idle. */
    CLOSING,
    ENDED
  }

  private final JobClaim claim;
  private final ProgramIo io;
  private final LongSupplier nanoTime;
  private final IntSupplier runningPrograms;
  private final JobEnding ending;
  private final List<CodException> failures = new ArrayList<>();
  private final Countdown timeLimit;

  /** Until the next state, in STOPPING and KILLING. */
  private final Countdown stateLimit;

  /** Once somebody waits for the end: until a stream that takes nothing is given up. */
  private final Countdown stall;

  /** Once somebody wants the end at once: until what has not come is given up. */
  private final Countdown hurry;

  /** While the job cannot be reached: until it has certainly lost its lease. */
  private final Countdown outage;

  private volatile @Nullable Vacate wantedStop;
  private State state = State.RUNNING;
  private boolean orderIsOnItsWay;
  private long lastMoved;

  ProgramSupervisor(
      JobClaim claim,
      ProgramIo io,
      Optional<Duration> limit,
      LongSupplier nanoTime,
      IntSupplier runningPrograms) {
    this.claim = claim;
    this.io = io;
    this.nanoTime = nanoTime;
    this.runningPrograms = runningPrograms;
    ending = new JobEnding(claim, io, nanoTime);
    timeLimit = new Countdown(nanoTime);
    stateLimit = new Countdown(nanoTime);
    stall = new Countdown(nanoTime);
    hurry = new Countdown(nanoTime);
    outage = new Countdown(nanoTime);
    limit.ifPresent(timeLimit::start);
    lastMoved = nanoTime.getAsLong();
  }

  State state() {
    return state;
  }

  @Override
  public Optional<Duration> step() {
    try {
      if (state != State.CLOSING) {
        follow();
      } else if (ending.step()) {
        end();
      }
    } catch (RuntimeException | Error e) {
      failures.add(Failures.of(e));
      if (state == State.CLOSING) {
        end();
      } else if (state != State.ENDED) {
        enter(State.CLOSING);
      }
    }
    return state == State.ENDED ? Optional.empty() : Optional.of(pause());
  }

  @Override
  public synchronized void stop(Vacate how) {
    wantedStop = wantedStop == Vacate.FAST ? Vacate.FAST : how;
  }

  @Override
  public void signal(Signal signal) {
    io.signals.add(Order.of(signal));
  }

  @Override
  public void abandon(CodException why) {
    if (isBefore(State.CLOSING)) {
      failures.add(why);
      enter(State.CLOSING);
    }
  }

  @Override
  public OptionalInt exitStatus() {
    return io.status.exitStatus;
  }

  @Override
  public List<CodException> failures() {
    return failures;
  }

  /** How many bytes the job has counted in that stream, once it has ended. */
  long sizeOf(Outbound stream) {
    return io.status.of(stream).size.orElse(0);
  }

  private void follow() {
    // A program that has ended needs its claim no more: what counts is whether its bytes arrive.
    if (wantedStop != Vacate.FAST && isBefore(State.DRAINING)) {
      claim.loss().ifPresent(loss -> fail(loss, Vacate.FAST));
    }
    if (wantedStop == null) {
      io.streamFailure().ifPresent(failure -> fail(failure, Vacate.GRACEFUL));
    }
    obeyStop();
    try {
      exchange();
      outage.stop();
    } catch (CodException e) {
      checkOutage(e);
    }
    if (state != State.CLOSING) {
      advance();
    }
  }

  private void obeyStop() {
    Vacate wanted = wantedStop;
    if (wanted != null) {
      stall.startOnce(PATIENCE);
      enter(wanted == Vacate.FAST ? State.KILLING : State.STOPPING);
    }
    if (wanted == Vacate.FAST) {
      hurry.startOnce(PATIENCE);
    }
    if (stall.isOver()) {
      io.discardStalledOutput();
    }
  }

  private void exchange() {
    if (isBefore(State.DRAINING) && io.signals.send(claim.settings().deadline())) {
      lastMoved = nanoTime.getAsLong();
      hurry.restartIfRunning(PATIENCE);
      if (orderIsOnItsWay) {
        orderIsOnItsWay = false;
        stateLimit.start(state == State.STOPPING ? claim.settings().grace() : PATIENCE);
      }
    }
    if (io.pump(claim.settings().deadline())) {
      lastMoved = nanoTime.getAsLong();
      stall.restartIfRunning(PATIENCE);
    }
  }

  private void advance() {
    if (io.isComplete()) {
      enter(State.CLOSING);
    } else if (hurry.isOver() || (state == State.KILLING && stateLimit.isOver())) {
      abandon(
          new CodException(
              Reason.OUTCOME_UNKNOWN,
              "The job was killed before all its output and its status had come."));
    } else if (io.status.exitStatus.isPresent()) {
      enter(State.DRAINING);
    } else if (state == State.STOPPING && stateLimit.isOver()) {
      enter(State.KILLING);
    } else if (state == State.RUNNING && timeLimit.isOver()) {
      failures.add(Failures.timeLimit());
      enter(State.STOPPING);
    }
  }

  /** Decides whether the job is over, after it could not be reached. */
  private void checkOutage(CodException failure) {
    boolean filesGone = failure.reason() == Reason.FILE_ERROR;
    if (!filesGone && !Failures.mayPass(failure)) {
      throw failure;
    }
    LOG.debug(() -> "Cannot reach the job: " + failure.getMessage());
    outage.startOnce(claim.lease().plus(claim.settings().timeout()));
    if (filesGone) {
      // Such a job may still run to its end.
      if (state != State.RUNNING || hasCertainlyEnded()) {
        abandon(new CodException(Reason.OUTCOME_UNKNOWN, failure.getMessage()));
      }
    } else if (hasCertainlyEnded()) {
      abandon(claim.killed());
    } else if (outage.isOver() || stall.isOver() || claim.loss().isPresent()) {
      abandon(failure);
    }
  }

  private boolean hasCertainlyEnded() {
    try {
      return !claim.hasJob();
    } catch (CodException e) {
      if (!Failures.mayPass(e)) {
        throw e;
      }
      return false;
    }
  }

  private void fail(CodException failure, Vacate how) {
    failures.add(failure);
    stop(how);
  }

  /** Does nothing if the program is in that state already, or past it. */
  private void enter(State next) {
    if (!isBefore(next)) {
      return;
    }
    state = next;
    lastMoved = nanoTime.getAsLong();
    if (next == State.STOPPING || next == State.KILLING) {
      if (claim.isSuspended()) {
        io.channel.stopSending(); // Its sshd is stopped too, so an open session would never answer.
      }
      io.signals.add(next == State.STOPPING ? Order.STOP : Order.KILL);
      orderIsOnItsWay = true;
      stateLimit.start(next == State.STOPPING ? claim.settings().grace().plus(PATIENCE) : PATIENCE);
    }
  }

  private void end() {
    state = State.ENDED;
    try (io) {
      failures.addAll(io.finish());
    } catch (RuntimeException | Error e) {
      failures.add(Failures.of(e));
    }
  }

  private boolean isBefore(State other) {
    return state.compareTo(other) < 0;
  }

  /** The longer nothing has happened, and the more programs there are, the less often we ask. */
  private Duration pause() {
    long quiet = (nanoTime.getAsLong() - lastMoved) / 1_000_000;
    long longest = Math.max(200, 10L * runningPrograms.getAsInt());
    return Duration.ofMillis(quiet == 0 ? 0 : Math.min(2 + quiet / 8, longest));
  }
}
