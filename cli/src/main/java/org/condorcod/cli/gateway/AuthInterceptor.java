package org.condorcod.cli.gateway;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import org.condorcod.error.Reason;

/** Refuses a call of any service unless it has the bearer token. */
final class AuthInterceptor implements ServerInterceptor {
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
  private static final String SCHEME = "Bearer ";

  private final BearerToken token;

  AuthInterceptor(BearerToken token) {
    this.token = token;
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    if (!hasToken(headers)) {
      return StatusMapper.refuse(
          call,
          Status.Code.UNAUTHENTICATED,
          Reason.AUTHENTICATION_FAILED,
          "The bearer token is missing or wrong. Send the metadata 'authorization: Bearer TOKEN',"
              + " with the text of the server's bearer token file.");
    }
    return next.startCall(call, headers);
  }

  private boolean hasToken(Metadata headers) {
    String value = headers.get(AUTHORIZATION);
    return value != null
        && value.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && token.matches(value.substring(SCHEME.length()).strip());
  }
}
