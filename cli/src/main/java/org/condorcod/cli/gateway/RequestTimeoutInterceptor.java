package org.condorcod.cli.gateway;

import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Ends a call whose caller stops sending before the request is complete. Such a call would
 * otherwise count against the limit for ever.
 */
final class RequestTimeoutInterceptor implements ServerInterceptor {
  private final Duration timeout;
  private final ScheduledExecutorService timers;

  RequestTimeoutInterceptor(Duration timeout, ScheduledExecutorService timers) {
    this.timeout = timeout;
    this.timers = timers;
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    if (CodService.isRun(call)) {
      return next.startCall(call, headers);
    }
    var listener = new TimedListener<>(call, next.startCall(call, headers));
    listener.startTimer();
    return listener;
  }

  /** The timer runs only while the service does not, so the two never use the call together. */
  private final class TimedListener<Q> extends SimpleForwardingServerCallListener<Q> {
    private final ServerCall<Q, ?> call;
    private @Nullable ScheduledFuture<?> timer;
    private boolean expired;

    TimedListener(ServerCall<Q, ?> call, ServerCall.Listener<Q> service) {
      super(service);
      this.call = call;
    }

    @Override
    public void onMessage(Q message) {
      if (stopTimer()) {
        super.onMessage(message);
        startTimer();
      }
    }

    @Override
    public void onHalfClose() {
      if (stopTimer()) {
        super.onHalfClose();
      }
    }

    @Override
    public void onCancel() {
      stopTimer();
      super.onCancel();
    }

    @Override
    public void onComplete() {
      stopTimer();
      super.onComplete();
    }

    synchronized void startTimer() {
      timer = timers.schedule(this::expire, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Returns false if it is too late. */
    private synchronized boolean stopTimer() {
      if (timer != null) {
        timer.cancel(false);
        timer = null;
      }
      return !expired;
    }

    private synchronized void expire() {
      if (timer != null) {
        expired = true;
        StatusMapper.refuse(
            call, Status.Code.DEADLINE_EXCEEDED, Reason.TIMEOUT, RpcCall.INCOMPLETE_REQUEST);
      }
    }
  }
}
