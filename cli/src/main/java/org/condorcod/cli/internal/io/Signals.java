package org.condorcod.cli.internal.io;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.condorcod.Signal;
import org.condorcod.cli.internal.signal.ProcessSignals;

/**
 * Turns INT, TERM and HUP into an interrupt of the working thread, and keeps the process alive
 * until that thread has cleaned up. The exit status is then 128 + the signal, unless the work
 * succeeded.
 */
public final class Signals implements Runnable {
  /** Calls end by their own deadlines. This limits a write to a pipe that nobody reads. */
  private static final Duration LONGEST_CLEANUP = Duration.ofMinutes(5);

  private final Thread worker = Thread.currentThread();
  private final CountDownLatch finished = new CountDownLatch(1);
  private final boolean ownsProcess;
  private volatile Duration delay = Duration.ZERO;
  private boolean received;
  private boolean noticed;
  private volatile int status = 1;

  private Signals(boolean ownsProcess) {
    this.ownsProcess = ownsProcess;
  }

  /** Watches the process's signals on behalf of this thread. */
  public static Signals ofProcess() {
    var signals = new Signals(true);
    Runtime.getRuntime().addShutdownHook(new Thread(signals, "condor_cod-signal"));
    return signals;
  }

  /** For a command that runs inside another program, which interrupts the thread instead. */
  public static Signals none() {
    return new Signals(false);
  }

  /** From now on, hands USR1, USR2 and QUIT to the receiver. */
  public void passOn(Consumer<Signal> receiver) {
    if (ownsProcess) {
      ProcessSignals.sendTo(receiver);
    }
  }

  /** Delays the interrupt after a signal, so that a reply that is on its way can be read. */
  public void delayInterrupt(Duration by) {
    delay = by;
  }

  /** Whether the command has been told to stop. If so, no interrupt will disturb its clean-up. */
  public synchronized boolean stopRequested() {
    noticed |= Thread.interrupted() || received;
    return noticed;
  }

  /** Blocks until the command is told to stop. */
  public void awaitStop() {
    while (!stopRequested()) {
      LockSupport.park();
    }
  }

  public void finish(int exitStatus) {
    status = exitStatus;
    finished.countDown();
    // The JVM is about to halt with the signal's status, and a call of exit could overtake that.
    while (ownsProcess && wasSignalled()) {
      Thread.interrupted();
      LockSupport.park();
    }
  }

  private synchronized boolean wasSignalled() {
    return received;
  }

  /** Stops the command, and waits for its clean-up. This is the shutdown hook. */
  @Override
  public void run() {
    if (finished.getCount() == 0) {
      return;
    }
    synchronized (this) {
      received = true;
    }
    try {
      if (!finished.await(delay.toMillis(), TimeUnit.MILLISECONDS)) {
        interruptUnlessNoticed();
      }
      if (finished.await(LONGEST_CLEANUP.toMillis(), TimeUnit.MILLISECONDS)
          && status == 0
          && ownsProcess) {
        Runtime.getRuntime().halt(0); // or a script would see a failure although it holds a claim
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void interruptUnlessNoticed() {
    if (!noticed) {
      worker.interrupt();
    }
  }
}
