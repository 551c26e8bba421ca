package org.condorcod.cli.gateway;

import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.concurrent.Semaphore;
import org.condorcod.error.Reason;

/** Refuses a call if too many are in progress. */
final class CallLimitInterceptor implements ServerInterceptor {
  private record Limit(Semaphore permits, int size, String what) {
    Limit(int size, String what) {
      this(new Semaphore(size), size, what);
    }
  }

  private final Limit calls;
  // Counted separately, so that watchers cannot block the call that would end their claims.
  private final Limit watchers;

  CallLimitInterceptor(ServerLimits limits) {
    this.calls = new Limit(limits.calls(), "calls");
    this.watchers = new Limit(limits.longCalls(), "watchers");
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    if (CodService.isRun(call)) {
      return next.startCall(call, headers);
    }
    Limit limit =
        call.getMethodDescriptor().getFullMethodName().contains("/Watch") ? watchers : calls;
    if (!limit.permits().tryAcquire()) {
      return StatusMapper.refuse(
          call,
          Status.Code.RESOURCE_EXHAUSTED,
          Reason.LIMIT_EXCEEDED,
          StatusMapper.atLimit(limit.size(), limit.what()).getMessage());
    }
    // gRPC calls exactly one of these, and not before the service's method has returned.
    return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
      @Override
      public void onComplete() {
        releaseAfter(super::onComplete);
      }

      @Override
      public void onCancel() {
        releaseAfter(super::onCancel);
      }

      private void releaseAfter(Runnable last) {
        try {
          last.run();
        } finally {
          limit.permits().release();
        }
      }
    };
  }
}
