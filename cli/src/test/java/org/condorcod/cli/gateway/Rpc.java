package org.condorcod.cli.gateway;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.condorcod.error.Reason;
import org.condorcod.proto.cod.v1.ActivateClaimRequest;
import org.condorcod.proto.cod.v1.Claim;
import org.condorcod.proto.cod.v1.CodServiceGrpc;
import org.condorcod.proto.cod.v1.Command;
import org.condorcod.proto.cod.v1.DeactivateClaimRequest;
import org.condorcod.proto.cod.v1.Job;
import org.condorcod.proto.cod.v1.ListClaimsRequest;
import org.condorcod.proto.cod.v1.ReleaseClaimRequest;
import org.condorcod.proto.cod.v1.RenewClaimRequest;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.proto.cod.v1.RequestClaimResponse;
import org.condorcod.proto.cod.v1.ResumeClaimRequest;
import org.condorcod.proto.cod.v1.SuspendClaimRequest;
import org.condorcod.proto.cod.v1.WatchClaimRequest;
import org.condorcod.proto.cod.v1.WatchClaimResponse;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.function.Executable;

/** A caller of the COD service, over a connection of its own. */
final class Rpc implements AutoCloseable {
  private final ManagedChannel connection;
  private final Channel channel;
  private final Duration deadline;

  private Rpc(ManagedChannel connection, Channel channel, Duration deadline) {
    this.connection = connection;
    this.channel = channel;
    this.deadline = deadline;
  }

  static Rpc plain(String address, String token) {
    return over(InsecureChannelCredentials.create(), address, token);
  }

  static Rpc over(ChannelCredentials credentials, String address, String token) {
    return connect(Grpc.newChannelBuilder(address, credentials), token);
  }

  /** One whose unread messages soon hold the server back. */
  static Rpc withNarrowWindow(String address, String token) {
    return connect(
        NettyChannelBuilder.forTarget(address).usePlaintext().flowControlWindow(1024), token);
  }

  private static Rpc connect(ManagedChannelBuilder<?> builder, String token) {
    ManagedChannel connection = builder.proxyDetector(target -> null).build();
    return new Rpc(connection, connection, Await.PATIENCE).showing("Bearer " + token);
  }

  /** The same connection, with this value for {@code authorization}. */
  Rpc showing(String authorization) {
    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), authorization);
    var attach = MetadataUtils.newAttachHeadersInterceptor(headers);
    return new Rpc(connection, ClientInterceptors.intercept(connection, attach), deadline);
  }

  Rpc anonymous() {
    return new Rpc(connection, connection, deadline);
  }

  Rpc within(Duration limit) {
    return new Rpc(connection, channel, limit);
  }

  ManagedChannel connection() {
    return connection;
  }

  Channel channel() {
    return channel;
  }

  CodServiceGrpc.CodServiceBlockingStub cod() {
    return CodServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(deadline.toMillis(), MILLISECONDS);
  }

  CodServiceGrpc.CodServiceFutureStub later() {
    return CodServiceGrpc.newFutureStub(channel)
        .withDeadlineAfter(deadline.toMillis(), MILLISECONDS);
  }

  RequestClaimResponse request() {
    return cod().requestClaim(RequestClaimRequest.getDefaultInstance());
  }

  void activate(String id, Job.Builder job) {
    cod().activateClaim(ActivateClaimRequest.newBuilder().setClaimId(id).setJob(job).build());
  }

  void suspend(String id) {
    cod().suspendClaim(SuspendClaimRequest.newBuilder().setClaimId(id).build());
  }

  void resume(String id) {
    cod().resumeClaim(ResumeClaimRequest.newBuilder().setClaimId(id).build());
  }

  void renew(String id) {
    cod().renewClaim(RenewClaimRequest.newBuilder().setClaimId(id).build());
  }

  void deactivate(String id) {
    cod().deactivateClaim(DeactivateClaimRequest.newBuilder().setClaimId(id).build());
  }

  boolean release(String id) {
    return cod()
        .releaseClaim(ReleaseClaimRequest.newBuilder().setClaimId(id).build())
        .getReleased();
  }

  List<Claim> list() {
    return list(ListClaimsRequest.newBuilder());
  }

  List<Claim> list(ListClaimsRequest.Builder query) {
    List<Claim> claims = new ArrayList<>();
    cod().listClaims(query.build()).forEachRemaining(reply -> claims.add(reply.getClaim()));
    return claims;
  }

  Iterator<WatchClaimResponse> watch(String id) {
    return cod().watchClaim(WatchClaimRequest.newBuilder().setClaimId(id).build());
  }

  static Job.Builder command(String executable, String... arguments) {
    return Job.newBuilder()
        .setCommand(
            Command.newBuilder().setExecutable(executable).addAllArguments(List.of(arguments)));
  }

  /** Asserts how the call fails, in all three places where a caller can look. */
  static ErrorInfo assertFails(Status.Code code, Reason reason, Executable call) {
    StatusRuntimeException failure = assertThrows(StatusRuntimeException.class, call);
    assertThat(failure.getStatus().getCode()).as(failure.getMessage()).isEqualTo(code);
    var trailer = Metadata.Key.of("cod-reason", Metadata.ASCII_STRING_MARSHALLER);
    assertThat(failure.getTrailers().get(trailer))
        .as(failure.getMessage())
        .isEqualTo(reason.name());
    ErrorInfo info = info(failure);
    assertThat(info.getReason()).isEqualTo(reason.name());
    assertThat(info.getDomain()).isEqualTo("condorcod.org");
    return info;
  }

  static ErrorInfo info(StatusRuntimeException failure) {
    try {
      return StatusProto.fromThrowable(failure).getDetails(0).unpack(ErrorInfo.class);
    } catch (InvalidProtocolBufferException e) {
      throw new AssertionError(e);
    }
  }

  static Status.Code codeOf(Executable call) {
    return assertThrows(StatusRuntimeException.class, call).getStatus().getCode();
  }

  static String keyOf(String claimId) {
    return claimId.substring(claimId.lastIndexOf('#') + 1);
  }

  @Override
  public void close() {
    connection.shutdownNow();
  }
}
