package org.condorcod.cli.gateway;

import io.grpc.Context;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;

/**
 * Sends nothing on a call that gRPC has ended by itself, as it does for a message over the limit.
 * Netty would take further headers for a protocol error, and close the whole connection.
 */
final class EndedCallInterceptor implements ServerInterceptor {
  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Context context = Context.current();
    return next.startCall(
        new SimpleForwardingServerCall<>(call) {
          @Override
          public void sendHeaders(Metadata replyHeaders) {
            unlessEnded(() -> super.sendHeaders(replyHeaders));
          }

          @Override
          public void sendMessage(R message) {
            unlessEnded(() -> super.sendMessage(message));
          }

          @Override
          public void close(Status status, Metadata trailers) {
            unlessEnded(() -> super.close(status, trailers));
          }

          private void unlessEnded(Runnable send) {
            if (!context.isCancelled()) {
              send.run();
            }
          }
        },
        headers);
  }
}
