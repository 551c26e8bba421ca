package org.condorcod.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RunThreadsTest {
  private final RunThreads threads = new RunThreads();
  private final Semaphore answers = new Semaphore(0);

  @AfterEach
  void closeThreads() {
    answers.release(1000);
    threads.close();
  }

  @Test
  void stepsThatHangHoldUpNoOtherTaskOfTheirStartd() {
    for (int i = 0; i < 12; i++) {
      threads.task("startd", this::hang).runSoon();
    }
    var steps = new AtomicInteger();

    threads
        .task(
            "startd",
            () -> Optional.of(Duration.ZERO).filter(pause -> steps.incrementAndGet() < 100))
        .runSoon();

    Await.until("the healthy task", () -> steps.get() == 100 && answers.getQueueLength() == 12);
  }

  @Test
  void aTaskThatIsWokenDuringAStepTakesOneMoreAndNeverTwoAtOnce() {
    var steps = new AtomicInteger();
    RunThreads.Task task =
        threads.task(
            "startd",
            () -> {
              steps.incrementAndGet();
              return hang().or(() -> Optional.of(Duration.ofDays(1)));
            });
    task.runSoon();
    Await.until("the first step", answers::hasQueuedThreads);

    task.runSoon();
    task.runSoon();
    assertThat(steps).hasValue(1);
    answers.release();

    Await.until("the second step", () -> steps.get() == 2);
  }

  private Optional<Duration> hang() {
    answers.acquireUninterruptibly();
    return Optional.empty();
  }
}
