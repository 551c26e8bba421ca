package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.proto.cod.v1.ClaimState.CLAIM_STATE_GONE;
import static org.condorcod.proto.cod.v1.ClaimState.CLAIM_STATE_IDLE;
import static org.condorcod.proto.cod.v1.ClaimState.CLAIM_STATE_RUNNING;

import com.google.protobuf.ByteString;
import io.grpc.Status;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.proto.cod.v1.ActivateClaimRequest;
import org.condorcod.proto.cod.v1.Claim;
import org.condorcod.proto.cod.v1.ClaimState;
import org.condorcod.proto.cod.v1.CodServiceGrpc;
import org.condorcod.proto.cod.v1.FileChunk;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.proto.cod.v1.RunRequest;
import org.condorcod.proto.cod.v1.RunStart;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** {@code condor_cod serve} as a process, in front of real startds. */
class ServeIT {
  @TempDir Path dir;

  @ParameterizedTest
  @Versions({"V23, -addr", "V25, -pool"})
  void drivesAJobOnARealStartd(Condor version, String option) throws Exception {
    Pool pool = Pool.shared(version);
    var command =
        ServerProcess.condorCod(
            dir,
            pool.environment(),
            "serve",
            option,
            option.equals("-addr") ? pool.startd() : pool.collector(),
            "--token=" + pool.token("coduser"),
            "--listen=0",
            "--bearer-token-file=bearer",
            "-debug");
    try (var server = new ServerProcess(command)) {
      Path bearer = dir.resolve("bearer");
      assertThat(Files.getPosixFilePermissions(bearer))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      String token = Files.readString(bearer).strip();
      assertThat(server.lines()).singleElement().asString().matches("127\\.0\\.0\\.1:\\d+");

      String id;
      try (Rpc rpc = Rpc.plain(server.lines().get(0), token)) {
        var request = RequestClaimRequest.newBuilder();
        request.getLeaseBuilder().setSeconds(600);
        id = rpc.cod().requestClaim(request.build()).getClaimId();
        assertThat(pool.claims().get(0).get("ClaimId").equals(id)).isTrue();
        dialsNoBystander(rpc);
        lifeCycle(rpc, id, pool);
        runsAProgram(rpc, pool);
      }

      assertThat(Processes.withMarker(token)).isEmpty();
      assertThat(server.stop()).isZero();
      assertThat(server.err().lines())
          .anyMatch(
              line -> line.matches("\\S+Z 127\\.0\\.0\\.1:\\d+ Run \\S+#\\.\\.\\. OK \\d+ms"));
      assertThat(server.err())
          .doesNotContain(token, Rpc.keyOf(id), Files.readString(pool.token("coduser")).strip())
          .doesNotContain("\tat ");
    }
  }

  @Test
  @Extended
  void aJobEndsWithTheLeaseThatTheServerRequestedOrWasTold() {
    Pool pool = Pool.shared(Condor.V25);
    var client =
        CodClient.builder().environment(pool.environment()).tokenFile(pool.token("coduser"));
    Target startd = Target.address(DaemonAddress.parse(pool.startd()));
    try (var gateway = new TestGateway(client, startd, Await.PATIENCE, ServerLimits.STANDARD);
        CodClient other = client.build()) {
      String seconds = "600." + System.nanoTime();
      var activate = ActivateClaimRequest.newBuilder().setJob(Rpc.command("/bin/sleep", seconds));
      var request = RequestClaimRequest.newBuilder();
      request.getLeaseBuilder().setSeconds(6);

      String own = gateway.rpc.cod().requestClaim(request.build()).getPublicId();
      gateway.rpc.cod().activateClaim(activate.setClaimId(own).build());
      ClaimId foreign =
          other.request(ClaimRequest.on(startd).withLease(Duration.ofSeconds(6))).detach();
      activate.setClaimId(foreign.reveal()).setLease(request.getLease());
      gateway.rpc.cod().activateClaim(activate.build());

      Await.until("a job to start", () -> !Processes.withMarker(seconds).isEmpty());
      Await.until("both jobs to end", () -> Processes.withMarker(seconds).isEmpty());
      Await.until("both claims to go", () -> pool.claims().isEmpty());
    }
  }

  private static void runsAProgram(Rpc rpc, Pool pool) throws Exception {
    var start = RunStart.newBuilder().setStdin(true).addDownloads("out");
    start.addAllCommand(List.of("sh", "-c", "cat; cp in out; exit 7"));
    var file = FileChunk.newBuilder().setPath("in").setData(ByteString.copyFromUtf8("file"));
    var call =
        CodServiceGrpc.newBlockingV2Stub(rpc.channel()).withDeadlineAfter(Await.PATIENCE).run();
    call.write(RunRequest.newBuilder().setUpload(file).build());
    call.write(RunRequest.newBuilder().setStart(start).build());
    call.write(RunRequest.newBuilder().setStdin(ByteString.copyFromUtf8("input")).build());
    call.halfClose();

    assertThat(call.read().getStdout().toStringUtf8()).isEqualTo("input");
    assertThat(call.read().getDownload().toBuilder().clearMode().clearModified().build())
        .isEqualTo(file.setPath("out").build());
    assertThat(call.read().getResult().getExitStatus()).isEqualTo(7);
    assertThat(call.read()).isNull();
    assertThat(pool.claims()).isEmpty();
  }

  private static void lifeCycle(Rpc rpc, String id, Pool pool) {
    var watch = rpc.watch(id);
    assertThat(watch.next().getClaim().getState()).isEqualTo(CLAIM_STATE_IDLE);

    String seconds = "600." + System.nanoTime();
    rpc.activate(id, Rpc.command("/bin/sleep", seconds));
    assertThat(watch.next().getClaim().getState()).isEqualTo(CLAIM_STATE_RUNNING);
    Await.until("the job", () -> !Processes.withMarker(seconds).isEmpty());
    ProcessHandle job = Processes.withMarker(seconds).get(0);
    assertThat(rpc.list()).extracting(Claim::getOwner).containsExactly("coduser");

    rpc.suspend(id);
    assertThat(Processes.isStopped(job)).isTrue();
    rpc.resume(id);
    assertThat(Processes.isStopped(job)).isFalse();
    rpc.renew(id);
    Await.until(
        "the renewal's helper to go, and the stand-in to stay", () -> pool.claims().size() == 2);
    rpc.deactivate(id);
    assertThat(Processes.withMarker(seconds)).isEmpty();
    assertThat(pool.claims()).extracting(claim -> claim.get("ClaimState")).containsExactly("Idle");

    rpc.release(id);
    assertThat(pool.claims()).isEmpty();
    List<ClaimState> later = new ArrayList<>();
    watch.forEachRemaining(reply -> later.add(reply.getClaim().getState()));
    assertThat(later).endsWith(CLAIM_STATE_GONE);
    Rpc.assertFails(Status.Code.NOT_FOUND, Reason.CLAIM_NOT_FOUND, () -> rpc.renew(id));
  }

  private static void dialsNoBystander(Rpc rpc) throws Exception {
    try (var bystander =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      bystander.configureBlocking(false);
      String id = "<127.0.0.1:" + bystander.socket().getLocalPort() + ">#1#1#key";
      assertThat(Rpc.codeOf(() -> rpc.release(id)))
          .isIn(Status.Code.NOT_FOUND, Status.Code.UNAVAILABLE);
      assertThat(bystander.accept()).isNull();
    }
  }
}
