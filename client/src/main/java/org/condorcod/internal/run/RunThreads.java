package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.condorcod.internal.concurrent.Deadline;

/**
 * The threads that all running programs of a client share. There are none until one runs. Each
 * startd has a share of its own, and a step that hangs stops counting against that share. So a
 * silent machine or starter holds up only its own programs.
 */
public final class RunThreads implements AutoCloseable {
  private static final int STEPS_AT_ONCE = 8;
  private static final Duration HANG = Duration.ofSeconds(1);

  /** After a step this long, the next is expected to hang too, and does not count at all. */
  private static final Duration LONG_HANG = Duration.ofSeconds(3);

  private static final long IDLE_SECONDS = 5;

  /** How many programs are running. */
  final AtomicInteger running = new AtomicInteger();

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, RunThreads::daemon);
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          RunThreads::daemon);
  private final Map<String, Share> shares = new HashMap<>();
  private volatile boolean closed;

  public RunThreads() {
    timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    timer.setRemoveOnCancelPolicy(true);
  }

  /**
   * Work that is done in steps, one at a time. It begins with {@link Task#runSoon}.
   *
   * @param step returns the pause before the next step, or nothing to rest. It must not throw.
   */
  Task task(String startd, Supplier<Optional<Duration>> step) {
    return new Task(startd, step);
  }

  /** Runs work on one of the user's streams, which may block for ever. */
  void runBlocking(Runnable work) {
    workers.execute(work);
  }

  boolean isClosed() {
    return closed;
  }

  /** Tasks go on, so that each program gets its outcome. The threads end with the last one. */
  @Override
  public void close() {
    closed = true;
    timer.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
    workers.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
  }

  private Future<?> after(Duration delay, Runnable work) {
    return timer.schedule(work, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "condor-cod-run");
    thread.setDaemon(true);
    return thread;
  }

  /** One startd's tasks that are due, and those that count as running. Guarded by RunThreads. */
  private static final class Share {
    final Queue<Task> due = new ArrayDeque<>();
    final Set<Task> counted = new HashSet<>();
  }

  /** Its state is guarded by RunThreads. */
  final class Task {
    private final String startd;
    private final Supplier<Optional<Duration>> step;
    private Future<?> alarm = CompletableFuture.completedFuture(null);
    private boolean dueOrRunning;
    private boolean wanted;
    private boolean hung;

    private Task(String startd, Supplier<Optional<Duration>> step) {
      this.startd = startd;
      this.step = step;
    }

    /** Has a step begin after this call, with no pause. */
    void runSoon() {
      synchronized (RunThreads.this) {
        wanted = true;
        if (dueOrRunning) {
          return;
        }
        dueOrRunning = true;
        alarm.cancel(false);
        if (hung) {
          begin();
        } else {
          shares.computeIfAbsent(startd, key -> new Share()).due.add(this);
          stopCounting();
        }
      }
    }

    private void begin() {
      wanted = false;
      workers.execute(this::run);
    }

    private void run() {
      Future<?> hang = after(HANG, this::stopCounting);
      Deadline longHang = Deadline.after(LONG_HANG);
      Optional<Duration> pause = step.get();
      hang.cancel(false);
      synchronized (RunThreads.this) {
        hung = longHang.expired();
        dueOrRunning = false;
        stopCounting();
        if (wanted || pause.filter(Duration::isZero).isPresent()) {
          runSoon();
        } else if (pause.isPresent()) {
          alarm = after(pause.get(), this::runSoon);
        }
      }
    }

    /** Gives this task's place, and any free ones, to the tasks that are due. */
    private void stopCounting() {
      synchronized (RunThreads.this) {
        Share share = shares.get(startd);
        if (share == null) {
          return;
        }
        share.counted.remove(this);
        while (share.counted.size() < STEPS_AT_ONCE && !share.due.isEmpty()) {
          Task next = share.due.remove();
          share.counted.add(next);
          next.begin();
        }
        if (share.counted.isEmpty()) {
          shares.remove(startd);
        }
      }
    }
  }
}
