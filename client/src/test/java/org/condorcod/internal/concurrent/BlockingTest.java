package org.condorcod.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.Test;

class BlockingTest {
  private final CountDownLatch interrupted = new CountDownLatch(1);

  @Test
  void slowWorkIsInterruptedAtTheDeadline() {
    var started = new CountDownLatch(1);
    Runnable check = () -> Await.until("the work to start", () -> started.getCount() == 0);
    assertThatThrownBy(
            () -> Blocking.call(Deadline.after(Duration.ZERO), "late", check, () -> hang(started)))
        .isInstanceOf(IOException.class)
        .hasMessage("late");
    Await.until("the work to be interrupted", () -> interrupted.getCount() == 0);
  }

  @Test
  void anInterruptEndsTheWaitAndIsKept() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(
            () ->
                Blocking.call(
                    Deadline.never(), "late", () -> {}, () -> hang(new CountDownLatch(1))))
        .hasFieldOrPropertyWithValue("reason", Reason.CANCELLED)
        .hasMessage("The call was interrupted.");
    assertThat(Thread.interrupted()).isTrue();
  }

  private boolean hang(CountDownLatch started) throws InterruptedException {
    started.countDown();
    try {
      return new CountDownLatch(1).await(1, TimeUnit.HOURS);
    } finally {
      interrupted.countDown();
    }
  }
}
