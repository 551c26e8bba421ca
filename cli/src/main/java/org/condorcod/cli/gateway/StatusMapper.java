package org.condorcod.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Any;
import com.google.rpc.ErrorInfo;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import java.util.StringJoiner;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Converts the library's failures, which hold no key, to gRPC statuses. */
final class StatusMapper {
  private static final String DOMAIN = "condorcod.org";
  static final Metadata.Key<String> REASON =
      Metadata.Key.of("cod-reason", Metadata.ASCII_STRING_MARSHALLER);

  // Clients drop trailers of over 8 KiB, and the reason with them. These fit, however they are
  // escaped.
  private static final int MESSAGE_BYTES = 900;
  private static final int DETAIL_BYTES = 400;
  private static final int CLAIMS_BYTES = 1400;

  private StatusMapper() {}

  static StatusRuntimeException status(CodException failure) {
    return status(code(failure.reason()), failure);
  }

  static StatusRuntimeException status(Code code, CodException failure) {
    ErrorInfo.Builder info =
        ErrorInfo.newBuilder().setDomain(DOMAIN).setReason(failure.reason().name());
    failure.startd().ifPresent(text -> info.putMetadata("startd", cut(text, DETAIL_BYTES)));
    failure
        .daemonMessage()
        .ifPresent(text -> info.putMetadata("daemonMessage", cut(text, DETAIL_BYTES)));
    List<String> left = failure.claimsLeft();
    if (!left.isEmpty()) {
      info.putMetadata("claimsLeft", asManyAsFit(left));
      info.putMetadata("claimsLeftCount", Integer.toString(left.size()));
    }
    Metadata trailers = new Metadata();
    trailers.put(REASON, failure.reason().name());
    return StatusProto.toStatusRuntimeException(
        com.google.rpc.Status.newBuilder()
            .setCode(code.value())
            .setMessage(cut(failure.getMessage(), MESSAGE_BYTES))
            .addDetails(Any.pack(info.build()))
            .build(),
        trailers);
  }

  /**
   * Clients retry on UNAVAILABLE, so it is only for commands that surely had no effect. And
   * UNAUTHENTICATED is for the caller's token, never for the server's own credentials.
   */
  static Code code(Reason reason) {
    return switch (reason) {
      case INVALID_ID, INVALID_ADDRESS, INVALID_AD, INVALID_ARGUMENT -> Code.INVALID_ARGUMENT;
      case LIMIT_EXCEEDED -> Code.RESOURCE_EXHAUSTED;
      case DAEMON_NOT_FOUND, UNREACHABLE, CONNECTION_LOST -> Code.UNAVAILABLE;
      case TIMEOUT -> Code.DEADLINE_EXCEEDED;
      case OUTCOME_UNKNOWN -> Code.UNKNOWN;
      case CANCELLED -> Code.CANCELLED;
      case NOT_AUTHORIZED, NOT_COD_USER, NOT_OWNER -> Code.PERMISSION_DENIED;
      case CLAIM_NOT_FOUND -> Code.NOT_FOUND;
      case UNSUPPORTED -> Code.UNIMPLEMENTED;
      case INVALID_CONFIG, FILE_ERROR, PROTOCOL_ERROR -> Code.INTERNAL;
      case AUTHENTICATION_FAILED,
          SECURITY_MISMATCH,
          WRONG_STATE,
          BATCH_CLAIM,
          NO_MATCHING_SLOT,
          JOB_NOT_STARTED,
          JOB_CONTROL_FAILED,
          REFUSED ->
          Code.FAILED_PRECONDITION;
    };
  }

  private static String asManyAsFit(List<String> ids) {
    StringJoiner joined = new StringJoiner(" ");
    for (String id : ids) {
      if (joined.length() + id.length() >= CLAIMS_BYTES) {
        break;
      }
      joined.add(id);
    }
    return joined.toString();
  }

  private static String cut(String text, int bytes) {
    CharBuffer rest = CharBuffer.wrap(text);
    UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(bytes), true);
    return rest.hasRemaining() ? text.substring(0, rest.position()) + "..." : text;
  }

  /** Ends a call before its service sees it. */
  static <Q> ServerCall.Listener<Q> refuse(
      ServerCall<Q, ?> call, Code code, Reason reason, String message) {
    StatusRuntimeException refusal = status(code, new CodException(reason, message));
    call.close(refusal.getStatus(), refusal.getTrailers());
    return new ServerCall.Listener<>() {};
  }

  static CodException atLimit(int limit, String what) {
    return new CodException(
        Reason.LIMIT_EXCEEDED,
        "The server is at its limit of " + limit + " " + what + " at once. Try again later.");
  }
}
