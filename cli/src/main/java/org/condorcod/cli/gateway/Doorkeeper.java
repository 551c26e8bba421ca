package org.condorcod.cli.gateway;

import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.concurrent.Semaphore;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Lets a call of any service in only with the bearer token, and only while there is room. */
final class Doorkeeper implements ServerInterceptor {
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
  private static final String SCHEME = "Bearer ";

  private record Room(Semaphore places, String whenFull) {
    Room(int size, String what) {
      this(
          new Semaphore(size),
          "The server is at its limit of " + size + " " + what + " at once. Try again later.");
    }
  }

  private final BearerToken token;
  private final Room calls;
  // Apart, so that watchers cannot keep out the call that would end their claims.
  private final Room watchers;

  Doorkeeper(BearerToken token, ServerLimits limits) {
    this.token = token;
    this.calls = new Room(limits.calls(), "calls");
    this.watchers = new Room(limits.watchers(), "watchers");
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    if (!showsToken(headers)) {
      return refuse(
          call,
          Status.Code.UNAUTHENTICATED,
          Reason.AUTHENTICATION_FAILED,
          "The bearer token is missing or wrong. Send the metadata 'authorization: Bearer TOKEN',"
              + " with the text of the server's bearer token file.");
    }
    Room room =
        call.getMethodDescriptor().getFullMethodName().contains("/Watch") ? watchers : calls;
    if (!room.places().tryAcquire()) {
      return refuse(call, Status.Code.RESOURCE_EXHAUSTED, Reason.LIMIT_EXCEEDED, room.whenFull());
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

  private boolean showsToken(Metadata headers) {
    String value = headers.get(AUTHORIZATION);
    return value != null
        && value.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && token.matches(value.substring(SCHEME.length()).strip());
  }

  private static <Q> ServerCall.Listener<Q> refuse(
      ServerCall<Q, ?> call, Status.Code code, Reason reason, String message) {
    StatusRuntimeException refusal = Failures.status(code, new CodException(reason, message));
    call.close(refusal.getStatus(), refusal.getTrailers());
    return new ServerCall.Listener<>() {};
  }
}
