package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.condorcod.ClaimState;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.proto.cod.v1.CodServiceGrpc;
import org.condorcod.proto.cod.v1.FileChunk;
import org.condorcod.proto.cod.v1.RunRequest;
import org.condorcod.proto.cod.v1.RunResponse;
import org.condorcod.proto.cod.v1.RunStart;
import org.condorcod.proto.cod.v1.Signal;
import org.condorcod.stub.StubClaim;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Slow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class RunRpcTest {
  private final StubStartd stub = StubStartd.builder().sharedPort().start();
  private final TestGateway gateway = new TestGateway(stub);

  @AfterEach
  void stop() {
    gateway.close();
    stub.close();
  }

  /** The caller's side of a Run call. */
  private static final class Call implements ClientResponseObserver<RunRequest, RunResponse> {
    final List<RunResponse> replies = new CopyOnWriteArrayList<>();
    final CompletableFuture<Void> end = new CompletableFuture<>();
    private final boolean reading;
    ClientCallStreamObserver<RunRequest> requests;

    Call(Rpc rpc, boolean reading) {
      this.reading = reading;
      CodServiceGrpc.newStub(rpc.channel()).run(this);
    }

    @Override
    public void beforeStart(ClientCallStreamObserver<RunRequest> stream) {
      requests = stream;
      if (!reading) {
        stream.disableAutoRequestWithInitial(0);
      }
    }

    @Override
    public void onNext(RunResponse reply) {
      replies.add(reply);
    }

    @Override
    public void onError(Throwable failure) {
      end.completeExceptionally(failure);
    }

    @Override
    public void onCompleted() {
      end.complete(null);
    }

    Call upload(String path, String text, boolean executable) {
      var chunk = FileChunk.newBuilder().setPath(path).setData(ByteString.copyFromUtf8(text));
      requests.onNext(RunRequest.newBuilder().setUpload(chunk.setExecutable(executable)).build());
      return this;
    }

    Call upload(FileChunk.Builder chunk) {
      return send(RunRequest.newBuilder().setUpload(chunk));
    }

    Call signal(Signal signal) {
      return send(RunRequest.newBuilder().setSignal(signal));
    }

    Call send(RunRequest.Builder message) {
      requests.onNext(message.build());
      return this;
    }

    void awaitOutput(String text) {
      Await.until(text, () -> joined(RunResponse::getStdout).equals(text));
    }

    Call start(RunStart.Builder start) {
      requests.onNext(RunRequest.newBuilder().setStart(start).build());
      return this;
    }

    Call stdin(String text) {
      requests.onNext(RunRequest.newBuilder().setStdin(ByteString.copyFromUtf8(text)).build());
      return this;
    }

    String joined(Function<RunResponse, ByteString> field) {
      return replies.stream()
          .map(field)
          .reduce(ByteString.EMPTY, ByteString::concat)
          .toStringUtf8();
    }

    void awaitEnd() throws Throwable {
      try {
        end.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
      } catch (ExecutionException e) {
        throw e.getCause();
      }
    }

    int status() {
      return replies.get(replies.size() - 1).getResult().getExitStatus();
    }
  }

  private Call call() {
    return new Call(gateway.rpc, true);
  }

  private static RunStart.Builder shell(String script) {
    return RunStart.newBuilder().addAllCommand(List.of("/bin/sh", "-c", script));
  }

  @Test
  void streamsInputAndOutputWhileTheJobRuns() throws Throwable {
    Call call = call().start(shell("cat; echo oh >&2; exit 7").setStdin(true)).stdin("one\n");
    Await.until("the echo", () -> call.joined(RunResponse::getStdout).equals("one\n"));
    call.stdin("two").requests.onCompleted();
    call.awaitEnd();

    assertThat(call.joined(RunResponse::getStdout)).isEqualTo("one\ntwo");
    assertThat(call.joined(RunResponse::getStderr)).isEqualTo("oh\n");
    assertThat(call.status()).isEqualTo(7);
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void carriesFilesInPieces() throws Throwable {
    Call call =
        call()
            .upload("bin/job", "#!/bin/sh\nmkdir -p out/empty; cp bin/job out; ", true)
            .upload("bin/job", ": >out/zero; cat data data >out/big\n", true)
            .upload("data", "x".repeat(100_000), false)
            .start(RunStart.newBuilder().addCommand("bin/job").addDownloads("out"));
    call.awaitEnd();

    Map<String, String> files = new HashMap<>();
    for (RunResponse reply : call.replies.subList(0, call.replies.size() - 1)) {
      FileChunk chunk = reply.getDownload();
      String name = chunk.getPath() + (chunk.getFolder() ? "/" : chunk.getExecutable() ? "*" : "");
      files.merge(name, chunk.getData().toStringUtf8(), String::concat);
    }
    assertThat(files).containsOnlyKeys("out/", "out/empty/", "out/job*", "out/zero", "out/big");
    assertThat(files.get("out/big")).isEqualTo("x".repeat(200_000));
    assertThat(call.status()).isZero();
  }

  @Test
  void keepsModesAndTimesBothWays() throws Throwable {
    var time = Timestamp.newBuilder().setSeconds(1_000_000_000).build();
    Call call =
        call()
            .upload(
                FileChunk.newBuilder().setPath("d").setFolder(true).setMode(0550).setModified(time))
            .upload(FileChunk.newBuilder().setPath("d/private").setMode(0400).setModified(time))
            .upload("d/private", "more", false)
            .upload("plain", "", false)
            .start(shell("stat -c '%a %Y' d d/private; stat -c %a plain").addDownloads("d"));
    call.awaitEnd();

    assertThat(call.joined(RunResponse::getStdout))
        .isEqualTo("550 1000000000\n400 1000000000\n644\n");
    assertThat(call.replies)
        .filteredOn(RunResponse::hasDownload)
        .map(RunResponse::getDownload)
        .extracting(FileChunk::getPath, FileChunk::getMode, FileChunk::getModified)
        .containsExactly(tuple("d", 0550, time), tuple("d/private", 0400, time));
  }

  @Test
  void refusesABadModeOrTime() {
    var file = FileChunk.newBuilder().setPath("f").build();
    for (FileChunk.Builder bad :
        List.of(
            file.toBuilder().setMode(04755),
            file.toBuilder().setModified(Timestamp.newBuilder().setSeconds(Long.MAX_VALUE)))) {
      Rpc.assertFails(
          Status.Code.INVALID_ARGUMENT, Reason.INVALID_ARGUMENT, call().upload(bad)::awaitEnd);
    }
  }

  @Test
  void aFailureNamesNoPathOfTheServer() throws IOException {
    try (var files = new RunFiles()) {
      String message =
          "From "
              + files.uploads().resolve("./a")
              + " to "
              + files.downloads().resolve("b")
              + " in "
              + files.downloads();
      CodException failure =
          new CodException(Reason.FILE_ERROR, message)
              .withStartd("<h:1>")
              .withClaimsLeft(List.of("id"));
      CodException sent = files.withoutOwnPaths(failure);
      assertThat(sent).hasMessage("From a to b in .");
      assertThat(sent.startd()).contains("<h:1>");
      assertThat(sent.claimsLeft()).containsExactly("id");
    }
  }

  @Test
  void aMessageOverTheLimitFailsOnlyItsOwnCall() throws Throwable {
    Call other =
        call()
            .upload("f", "x".repeat(4_000_000), false)
            .start(shell("wc -c <f; cat").setStdin(true));
    other.awaitOutput("4000000\n");

    Call large = call().upload("f", "x".repeat(4 << 20), false);
    assertThat(Rpc.codeOf(large::awaitEnd)).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);

    other.stdin("on").requests.onCompleted();
    other.awaitEnd();
    assertThat(other.joined(RunResponse::getStdout)).endsWith("on");
  }

  @Test
  void aSignalReachesTheProgramAlsoAfterItsInputHasEnded() throws Throwable {
    String script = "trap 'exit 9' USR1; cat; echo ' ended'; sleep 600 >/dev/null 2>&1 & wait";
    Call call = call().start(shell(script).setStdin(true)).stdin("input");
    call.send(RunRequest.newBuilder().setEndOfStdin(true)).awaitOutput("input ended\n");
    call.signal(Signal.SIGNAL_USR1).awaitEnd();
    assertThat(call.status()).isEqualTo(9);
  }

  @Test
  void anEarlySignalWaitsForTheStartAndAnUnknownOneFailsTheCall() throws Throwable {
    Call early = call().start(shell("exec sleep 600")).signal(Signal.SIGNAL_KILL);
    early.awaitEnd();
    assertThat(early.status()).isEqualTo(137);

    Call unknown = call().start(shell("echo begun; exec sleep 600"));
    unknown.awaitOutput("begun\n");
    unknown.signal(Signal.SIGNAL_UNSPECIFIED);
    Rpc.assertFails(Status.Code.INVALID_ARGUMENT, Reason.INVALID_ARGUMENT, unknown::awaitEnd);
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void aTimeLimitIsInTheResultAndTheStatus() {
    RunStart.Builder start = shell("exec sleep 600");
    start.getTimeLimitBuilder().setSeconds(1);
    Call call = call().start(start);
    Rpc.assertFails(Status.Code.DEADLINE_EXCEEDED, Reason.TIMEOUT, call::awaitEnd);
    assertThat(call.status()).isEqualTo(143);
    assertThat(call.replies.get(0).getResult().getTimeLimitReached()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "../escape", "a/../../escape", "/escape", "a\0b", "first/child", "first"})
  void refusesABadUploadBeforeClaiming(String path) {
    Call call =
        call().upload("first", "", false).upload("second", "", false).upload(path, "x", false);
    Rpc.assertFails(Status.Code.INVALID_ARGUMENT, Reason.INVALID_ARGUMENT, call::awaitEnd);
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void neverSendsAFileOfTheServerThroughALink(@TempDir Path folder) throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "only on the server");
    try (var files = new RunFiles()) {
      Files.createSymbolicLink(files.downloads().resolve("file"), secret);
      Files.createSymbolicLink(files.downloads().resolve("folder"), folder);
      Files.writeString(files.downloads().resolve("plain"), "from the job");
      List<FileChunk> sent = new ArrayList<>();
      files.sendDownloads(sent::add);
      assertThat(sent).map(FileChunk::getPath).containsExactly("plain");
    }
    assertThat(secret).exists();
  }

  @Test
  void aFailureAfterTheStartFollowsTheResult() {
    Call missing = call().start(shell("exit 3").addDownloads("nothing"));
    assertThatThrownBy(missing::awaitEnd).hasMessageContaining("nothing");
    assertThat(missing.status()).isEqualTo(3);

    Call never = call().start(RunStart.newBuilder().addCommand("/no/such"));
    Rpc.assertFails(Status.Code.FAILED_PRECONDITION, Reason.JOB_NOT_STARTED, never::awaitEnd);
    assertThat(never.replies).isEmpty();
  }

  @Test
  void aHeldClaimStaysHeldAndIdle() throws Throwable {
    Call call = call().start(shell("pwd").setClaimId(gateway.rpc.request().getClaimId()));
    call.awaitEnd();
    assertThat(call.joined(RunResponse::getStdout))
        .isNotBlank()
        .doesNotStartWith(Path.of("").toAbsolutePath().toString());
    assertThat(stub.claims()).extracting(StubClaim::state).containsExactly(ClaimState.IDLE);
  }

  @Test
  void aDepartedCallerEndsTheJobAndTheClaim() {
    String marker = UUID.randomUUID().toString();
    Call call = call().start(shell("echo begun; sleep 600; : " + marker).setStdin(true));
    Await.until("the job", () -> !call.replies.isEmpty());
    assertThat(Processes.withMarker(marker)).isNotEmpty();
    gateway.rpc.close();
    Await.until("the claim to go", () -> stub.claims().isEmpty());
    Await.until("the job to end", () -> Processes.withMarker(marker).isEmpty());
  }

  @Test
  void aSlowCallerHoldsTheOutputBackAndLosesNone() throws Throwable {
    try (Rpc slow = Rpc.withNarrowWindow(gateway.server.address(), gateway.token)) {
      Call call = new Call(slow, false).start(shell("head -c 1000000 /dev/zero"));
      Await.until("the server to wait for room", RunRpcTest::isWaitingForRoom);
      assertThat(stub.claims()).isNotEmpty();
      call.requests.request(Integer.MAX_VALUE);
      call.awaitEnd();
      assertThat(call.joined(RunResponse::getStdout).length()).isEqualTo(1_000_000);
    }
  }

  private static boolean isWaitingForRoom() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.toString().contains("RpcCall.pause"));
  }

  @Test
  void runsHaveALimitAndARunThatIsNeverStartedTimesOut() {
    var limits = new ServerLimits(1024, 1, 1, 9, Duration.ofHours(1), Duration.ofHours(1));
    try (var small =
        new TestGateway(
            stub.client(), Target.address(stub.address()), Duration.ofSeconds(3), limits)) {
      List<Call> calls = List.of(new Call(small.rpc, true), new Call(small.rpc, true));
      assertThat(calls)
          .map(call -> Rpc.codeOf(call::awaitEnd))
          .containsExactlyInAnyOrder(Status.Code.RESOURCE_EXHAUSTED, Status.Code.DEADLINE_EXCEEDED);
      Call next = new Call(small.rpc, true).stdin("too early");
      Rpc.assertFails(Status.Code.INVALID_ARGUMENT, Reason.INVALID_ARGUMENT, next::awaitEnd);
    }
  }
}
