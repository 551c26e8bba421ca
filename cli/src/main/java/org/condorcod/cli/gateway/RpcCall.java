package org.condorcod.cli.gateway;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** One gRPC call, for the thread that serves it: its deadline, cancellation and replies. */
final class RpcCall<R> {
  static final String INCOMPLETE_REQUEST =
      "The server timed out waiting for the rest of the request. Send it without pauses.";

  private static final Duration MAX_REPLY_MARGIN = Duration.ofMillis(250);
  private static final Duration READINESS_POLL = Duration.ofMillis(5);

  private final ServerCallStreamObserver<R> replies;
  private final Context context = Context.current();
  private final Duration serverTimeout;
  private final @Nullable Deadline replyBy;
  private @Nullable Thread interruptible;

  RpcCall(StreamObserver<R> replies, Duration serverTimeout) {
    this.replies = (ServerCallStreamObserver<R>) replies;
    this.serverTimeout = serverTimeout;
    // A little early, so that the reply or the reason arrives while the caller still listens.
    Deadline deadline = context.getDeadline();
    replyBy =
        deadline == null
            ? null
            : deadline.offset(
                -Math.min(deadline.timeRemaining(NANOSECONDS) / 10, MAX_REPLY_MARGIN.toNanos()),
                NANOSECONDS);
    // Without a handler, replying to a cancelled call throws.
    ifUndelivered(() -> {});
  }

  /** Fails if the caller has gone, or is about to. */
  void requireWaiting() {
    if (replyBy != null && replyBy.isExpired()) {
      throw new CodException(Reason.TIMEOUT, "The call's deadline has passed. Allow more time.");
    }
    if (context.isCancelled()) {
      throw cancelled();
    }
  }

  /** How long a command may take, if it starts now. */
  Duration timeLeft() {
    requireWaiting();
    if (replyBy == null) {
      return serverTimeout;
    }
    Duration left = Duration.ofNanos(Math.max(1, replyBy.timeRemaining(NANOSECONDS)));
    return left.compareTo(serverTimeout) < 0 ? left : serverTimeout;
  }

  /** Runs the action after the service's method, unless the whole reply was sent. */
  void ifUndelivered(Runnable action) {
    replies.setOnCancelHandler(action);
  }

  /** Does the work, and interrupts it if the caller cancels or hangs up. */
  void whileWaiting(Runnable work) {
    Context.CancellationListener listener = cancelled -> interrupt();
    setInterruptible(Thread.currentThread());
    context.addListener(listener, Runnable::run);
    try {
      work.run();
    } finally {
      context.removeListener(listener);
      setInterruptible(null);
      Thread.interrupted();
    }
  }

  void reply(R message) {
    replies.onNext(message);
  }

  /** Sends the next of many messages once there is room, so a slow reader fills no memory. */
  void stream(R message) {
    Deadline giveUp = Deadline.after(serverTimeout.toMillis(), MILLISECONDS);
    while (!replies.isReady()) {
      if (context.isCancelled()) {
        throw cancelled();
      }
      if (giveUp.isExpired()) {
        throw new CodException(
            Reason.TIMEOUT, "The caller has stopped reading the stream. Read it, or cancel it.");
      }
      pause(READINESS_POLL);
    }
    replies.onNext(message);
  }

  private void pause(Duration length) {
    try {
      Thread.sleep(length.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancelled();
    }
  }

  private synchronized void setInterruptible(@Nullable Thread thread) {
    interruptible = thread;
  }

  /** Interrupts the work. Under the lock, so that it cannot hit the thread in another call. */
  synchronized void interrupt() {
    if (interruptible != null) {
      interruptible.interrupt();
    }
  }

  private static CodException cancelled() {
    return new CodException(Reason.CANCELLED, "The call was cancelled.");
  }
}
