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
  private record Room(Semaphore places, String whenFull) {
    Room(int size, String what) {
      this(
          new Semaphore(size),
          "The server is at its limit of " + size + " " + what + " at once. Try again later.");
    }
  }

  private final Room calls;
  // Apart, so that watchers cannot keep out the call that would end their claims.
  private final Room watchers;

  CallLimitInterceptor(ServerLimits limits) {
    this.calls = new Room(limits.calls(), "calls");
    this.watchers = new Room(limits.watchers(), "watchers");
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Room room =
        call.getMethodDescriptor().getFullMethodName().contains("/Watch") ? watchers : calls;
    if (!room.places().tryAcquire()) {
      return StatusMapper.refuse(
          call, Status.Code.RESOURCE_EXHAUSTED, Reason.LIMIT_EXCEEDED, room.whenFull());
    }
    // gRPC calls exactly one of these, and not before the service's method has returned.
    return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
      @Override
      public void onComplete() {
        leaveAfter(super::onComplete);
      }

      @Override
      public void onCancel() {
        leaveAfter(super::onCancel);
      }

      private void leaveAfter(Runnable last) {
        try {
          last.run();
        } finally {
          room.places().release();
        }
      }
    };
  }
}
