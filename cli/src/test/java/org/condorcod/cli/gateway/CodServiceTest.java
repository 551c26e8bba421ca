package org.condorcod.cli.gateway;

import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.cli.gateway.Rpc.assertFails;
import static org.condorcod.cli.gateway.Rpc.command;
import static org.condorcod.proto.cod.v1.ClaimState.CLAIM_STATE_GONE;
import static org.condorcod.proto.cod.v1.ClaimState.CLAIM_STATE_IDLE;
import static org.condorcod.proto.cod.v1.ClaimState.CLAIM_STATE_RUNNING;
import static org.condorcod.proto.cod.v1.ClaimState.CLAIM_STATE_SUSPENDED;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.proto.cod.v1.ActivateClaimRequest;
import org.condorcod.proto.cod.v1.Claim;
import org.condorcod.proto.cod.v1.Command;
import org.condorcod.proto.cod.v1.DeactivateClaimRequest;
import org.condorcod.proto.cod.v1.Job;
import org.condorcod.proto.cod.v1.ListClaimsRequest;
import org.condorcod.proto.cod.v1.ReleaseClaimRequest;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Processes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class CodServiceTest {
  private final StubStartd stub =
      StubStartd.builder()
          .keyword("nap", org.condorcod.Job.command("/bin/sleep", "600").build())
          .start();
  private final TestGateway gateway = new TestGateway(stub);
  private final Rpc rpc = gateway.rpc;

  @AfterEach
  void stop() {
    gateway.close();
    stub.close();
  }

  @Test
  void activationWarnsOfIgnoredAttributes() {
    var request =
        ActivateClaimRequest.newBuilder()
            .setClaimId(rpc.request().getClaimId())
            .setJob(Rpc.command("/bin/true").putAttributes("TransferInput", "\"data\""));
    assertThat(rpc.cod().activateClaim(request.build()).getWarningsList())
        .singleElement()
        .asString()
        .contains("TransferInput");
  }

  @Test
  void drivesAJobWhileAWatcherFollows() {
    String id = rpc.request().getClaimId();
    var watch = rpc.watch(id);
    assertThat(watch.next().getClaim().getState()).isEqualTo(CLAIM_STATE_IDLE);

    rpc.activate(id, Job.newBuilder().setKeyword("nap"));
    Claim running = watch.next().getClaim();
    assertThat(running.getState()).isEqualTo(CLAIM_STATE_RUNNING);
    assertThat(running.getJobKeyword()).isEqualToIgnoringCase("nap");
    ProcessHandle job = job();

    rpc.suspend(id);
    Await.until("the job to stop", () -> Processes.isStopped(job));
    assertThat(watch.next().getClaim().getState()).isEqualTo(CLAIM_STATE_SUSPENDED);
    rpc.resume(id);
    assertThat(Processes.isStopped(job)).isFalse();
    assertThat(watch.next().getClaim().getState()).isEqualTo(CLAIM_STATE_RUNNING);

    rpc.deactivate(id);
    assertThat(job.isAlive()).isFalse();
    assertThat(rpc.release(id)).isTrue();
    assertThat(stub.claims()).isEmpty();
    Claim last = null;
    while (watch.hasNext()) {
      last = watch.next().getClaim();
    }
    assertThat(last.getState()).isEqualTo(CLAIM_STATE_GONE);
    assertThat(last.getPublicId()).isEqualTo(running.getPublicId());
  }

  @Test
  void grantsTheSlotAndLeaseAskedFor() {
    var request = RequestClaimRequest.newBuilder().setRequirements("SlotID == 2");
    request.getLeaseBuilder().setSeconds(600);
    var grant = rpc.cod().requestClaim(request.build());
    assertThat(grant.getSlot()).startsWith("slot2@");
    assertThat(grant.getSlotAdMap()).containsEntry("SlotID", "2");
    assertThat(ClaimId.parse(grant.getClaimId())).isEqualTo(stub.claims().get(0).id());

    stub.advance(Duration.ofSeconds(400));
    rpc.renew(grant.getPublicId());
    stub.advance(Duration.ofSeconds(400));
    assertThat(stub.claims()).hasSize(1);
    stub.advance(Duration.ofSeconds(400));
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void passesEveryPartOfACommandAsText(@TempDir Path dir) throws IOException {
    String text = "a 'b' \"c\" $HOME é";
    Files.writeString(dir.resolve("in"), "input\n");
    var command =
        Command.newBuilder()
            .setExecutable("/bin/sh")
            .addAllArguments(List.of("-c", "cat; echo \"$1\"; echo \"$V\" >&2; exit 3", "sh", text))
            .putEnvironment("V", text)
            .setDirectory(dir.toString())
            .setInput("in")
            .setOutput("out")
            .setError("err")
            .setUserLog(dir.resolve("log").toString());
    rpc.activate(rpc.request().getClaimId(), Job.newBuilder().setCommand(command));
    Await.until("the job's end", () -> rpc.list().get(0).getState() == CLAIM_STATE_IDLE);

    assertThat(Files.readString(dir.resolve("out"))).isEqualTo("input\n" + text + "\n");
    assertThat(Files.readString(dir.resolve("err"))).isEqualTo(text + "\n");
    assertThat(Files.readString(dir.resolve("log"))).contains("return value 3");
  }

  @Test
  void takesAJobAdAndMoreAttributes() {
    String id = rpc.request().getClaimId();
    rpc.activate(
        id,
        Job.newBuilder()
            .setClassAd("[Cmd = \"/bin/sleep\"; Args = \"600\"]")
            .putAttributes("ClusterId", "7")
            .putAttributes("ProcId", "3"));
    assertThat(rpc.list().get(0).getJobId()).isEqualTo("7.3");

    rpc.cod()
        .deactivateClaim(DeactivateClaimRequest.newBuilder().setClaimId(id).setFast(true).build());
    assertThat(stub.requests())
        .filteredOn(request -> request.command().equals("CA_DEACTIVATE_CLAIM"))
        .extracting(request -> request.ad().string("VacateType").orElseThrow())
        .singleElement()
        .satisfies(type -> assertThat(type).isEqualToIgnoringCase("fast"));
  }

  @Test
  void listsByOwnerStateAndAge() {
    String theirs = claimOfAnotherUser().toString();
    stub.advance(Duration.ofHours(1));
    String running = rpc.request().getPublicId();
    rpc.activate(running, command("/bin/sleep", "600"));

    assertThat(ids(ListClaimsRequest.newBuilder())).containsExactlyInAnyOrder(theirs, running);
    assertThat(ids(ListClaimsRequest.newBuilder().setMine(true))).containsExactly(running);
    assertThat(ids(ListClaimsRequest.newBuilder().addStates(CLAIM_STATE_IDLE)))
        .containsExactly(theirs);
    var old = ListClaimsRequest.newBuilder().setDirect(true);
    old.getOlderThanBuilder().setSeconds(1800);
    assertThat(ids(old)).containsExactly(theirs);
  }

  @Test
  void revealsAKeyOnlyToWhoeverRequestedTheClaim() {
    ClaimId theirs = claimOfAnotherUser();
    var request = RequestClaimRequest.newBuilder().setRequirements("NumCODClaims > 0").build();
    var grant = rpc.cod().requestClaim(request);
    String id = grant.getClaimId();

    String shown =
        grant.toBuilder().clearClaimId().build() + "" + rpc.list() + rpc.watch(id).next();
    shown += everythingIn(() -> rpc.suspend(id));
    shown += everythingIn(() -> rpc.release(theirs.reveal()));
    shown += everythingIn(() -> rpc.renew(id + " stray"));
    shown += everythingIn(() -> rpc.activate(id, Job.newBuilder().setClassAd("Cmd = " + id)));
    rpc.release(id);
    shown += everythingIn(() -> rpc.renew(id));
    shown += everythingIn(() -> rpc.watch(id).next());

    assertThat(shown).contains(grant.getPublicId(), theirs.toString());
    assertThat(shown).doesNotContain(Rpc.keyOf(id), Rpc.keyOf(theirs.reveal()), gateway.token);
  }

  @Test
  void refusesMalformedRequestsBeforeClaimingAnything() {
    var request = RequestClaimRequest.newBuilder().setRequirements("Memory >");
    assertFails(INVALID_ARGUMENT, Reason.INVALID_AD, () -> rpc.cod().requestClaim(request.build()));
    request.setRequirements("(".repeat(10_000));
    assertFails(
        RESOURCE_EXHAUSTED, Reason.LIMIT_EXCEEDED, () -> rpc.cod().requestClaim(request.build()));
    for (long seconds : new long[] {0, -1, 1L << 31, Long.MAX_VALUE}) {
      request.clearRequirements().getLeaseBuilder().setSeconds(seconds).setNanos(999_999_999);
      assertFails(
          INVALID_ARGUMENT, Reason.INVALID_ARGUMENT, () -> rpc.cod().requestClaim(request.build()));
    }
    assertFails(INVALID_ARGUMENT, Reason.INVALID_ID, () -> rpc.release(""));
    assertFails(INVALID_ARGUMENT, Reason.INVALID_ID, () -> rpc.watch("nonsense").next());
    assertFails(
        INVALID_ARGUMENT,
        Reason.INVALID_ARGUMENT,
        () -> rpc.list(ListClaimsRequest.newBuilder().addStatesValue(99)));
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void refusesMalformedJobs() {
    String id = rpc.request().getClaimId();
    assertFails(
        INVALID_ARGUMENT, Reason.INVALID_ARGUMENT, () -> rpc.activate(id, Job.newBuilder()));
    for (Job.Builder job :
        List.of(
            command(""),
            command("/bin/echo", "\0"),
            Job.newBuilder().setKeyword(""),
            Job.newBuilder().setClassAd("executable = /bin/true\nqueue\n"),
            command("/bin/true").putAttributes("A = 1\nOwner", "2"),
            command("/bin/true").putAttributes("A", "1\nOwner = \"x\""))) {
      assertFails(INVALID_ARGUMENT, Reason.INVALID_AD, () -> rpc.activate(id, job));
    }
    assertThat(stub.requests()).noneMatch(seen -> seen.command().equals("CA_ACTIVATE_CLAIM"));
  }

  @Test
  void mapsTheStartdsRefusals() {
    var none = RequestClaimRequest.newBuilder().setRequirements("false").build();
    assertFails(FAILED_PRECONDITION, Reason.NO_MATCHING_SLOT, () -> rpc.cod().requestClaim(none));
    String theirs = claimOfAnotherUser().reveal();
    assertThat(assertFails(PERMISSION_DENIED, Reason.NOT_OWNER, () -> rpc.renew(theirs)))
        .satisfies(
            info -> assertThat(info.getMetadataMap()).containsKeys("startd", "daemonMessage"));

    String id = rpc.request().getClaimId();
    assertFails(FAILED_PRECONDITION, Reason.WRONG_STATE, () -> rpc.suspend(id));
    var ifExists = ReleaseClaimRequest.newBuilder().setClaimId(id).setIfExists(true).build();
    assertThat(rpc.cod().releaseClaim(ifExists).getReleased()).isTrue();
    assertThat(rpc.cod().releaseClaim(ifExists).getReleased()).isFalse();
    assertFails(NOT_FOUND, Reason.CLAIM_NOT_FOUND, () -> rpc.release(id));
    assertFails(NOT_FOUND, Reason.CLAIM_NOT_FOUND, () -> rpc.watch(id).next());

    stub.close();
    assertFails(UNAVAILABLE, Reason.UNREACHABLE, rpc::request);
  }

  private ClaimId claimOfAnotherUser() {
    try (CodClient other = stub.client().token(stub.issueToken("other")).build()) {
      return other.request(ClaimRequest.on(Target.address(stub.address()))).detach();
    }
  }

  private ProcessHandle job() {
    Await.until("the job", () -> !stub.claims().get(0).processes().isEmpty());
    return stub.claims().get(0).processes().get(0);
  }

  private List<String> ids(ListClaimsRequest.Builder query) {
    return rpc.list(query).stream().map(Claim::getPublicId).toList();
  }

  private static String everythingIn(Executable failing) {
    var failure = assertThrows(StatusRuntimeException.class, failing);
    return failure.getMessage() + failure.getTrailers() + Rpc.info(failure);
  }
}
