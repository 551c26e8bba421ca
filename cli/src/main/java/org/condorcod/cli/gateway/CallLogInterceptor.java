package org.condorcod.cli.gateway;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.proto.cod.v1.RunResponse;

/**
 * Logs one line for each call: when it began, the caller's address, the method, the claim, the
 * result and the duration. Of a call's headers and messages, only a claim's public id is logged.
 */
final class CallLogInterceptor implements ServerInterceptor {
  private static final int MAX_ID_LENGTH = 400;

  private final Consumer<String> log;

  CallLogInterceptor(Consumer<String> log) {
    this.log = log;
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    var logged = new LoggedCall<>(call);
    return new SimpleForwardingServerCallListener<>(next.startCall(logged, headers)) {
      @Override
      public void onMessage(Q message) {
        logged.noteClaim(message);
        super.onMessage(message);
      }

      @Override
      public void onCancel() {
        logged.end(Status.Code.CANCELLED.name());
        super.onCancel();
      }
    };
  }

  private final class LoggedCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
    private final Instant began = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final long beganNanos = System.nanoTime();
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile String claim = "-";

    LoggedCall(ServerCall<Q, R> call) {
      super(call);
    }

    @Override
    public void sendMessage(R message) {
      noteClaim(message);
      super.sendMessage(message);
    }

    @Override
    public void close(Status status, Metadata trailers) {
      String reason = trailers.get(StatusMapper.REASON);
      end(status.getCode() + (reason == null ? "" : "/" + reason));
      super.close(status, trailers);
    }

    void noteClaim(Object value) {
      if (value instanceof RunResponse response && response.hasResult()) {
        claim = response.getResult().getPublicId();
      } else if (value instanceof Message message) {
        FieldDescriptor field = message.getDescriptorForType().findFieldByName("claim_id");
        if (field != null && message.getField(field) instanceof String id) {
          claim = publicId(id);
        }
      }
    }

    void end(String result) {
      if (!ended.getAndSet(true)) {
        long millis = (System.nanoTime() - beganNanos) / 1_000_000;
        String method = getMethodDescriptor().getBareMethodName();
        log.accept(
            String.join(" ", began.toString(), caller(), method, claim, result, millis + "ms"));
      }
    }

    private String caller() {
      if (getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) instanceof InetSocketAddress peer) {
        String host = peer.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + peer.getPort();
      }
      return "-";
    }
  }

  /** Text that is not a well-formed id could hold a key anywhere, so it is not logged. */
  private static String publicId(String text) {
    try {
      String id = ClaimId.parse(text).toString();
      return id.length() <= MAX_ID_LENGTH && id.matches("[!-~]+") ? id : "-";
    } catch (CodException malformed) {
      return "-";
    }
  }
}
