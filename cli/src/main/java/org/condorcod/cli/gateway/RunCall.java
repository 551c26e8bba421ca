package org.condorcod.cli.gateway;

import com.google.protobuf.ByteString;
import io.grpc.stub.ServerCallStreamObserver;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.Spread;
import org.condorcod.cli.internal.signal.SignalRelay;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.proto.cod.v1.RunRequest;
import org.condorcod.proto.cod.v1.RunResponse;
import org.condorcod.proto.cod.v1.RunResult;
import org.condorcod.proto.cod.v1.RunStart;
import org.condorcod.proto.cod.v1.Signal;
import org.jspecify.annotations.Nullable;

/** Serves one Run call, on a thread of its own. */
final class RunCall {
  private final Backend backend;
  private final RpcCall<RunResponse> caller;
  private final RunRequests requests;
  private final Function<String, Claim> claimWithId;
  private final SignalRelay relay = new SignalRelay();

  /** Why the caller's side ended the job. The library only sees an IOException or an interrupt. */
  private volatile @Nullable CodException callersFault;

  RunCall(
      Backend backend,
      RpcCall<RunResponse> caller,
      ServerCallStreamObserver<?> stream,
      Function<String, Claim> claimWithId) {
    this.backend = backend;
    this.caller = caller;
    this.requests = new RunRequests(stream, this::signal);
    this.claimWithId = claimWithId;
  }

  RunRequests requests() {
    return requests;
  }

  void serve() {
    try (var files = new RunFiles()) {
      try {
        serve(files);
      } catch (CodException e) {
        CodException first = callersFault;
        throw files.withoutOwnPaths(first == null ? e : first.withClaimsLeft(e.claimsLeft()));
      }
    } catch (IOException | UncheckedIOException e) {
      // The message would name the server's folder.
      backend.operator().accept("A Run call cannot keep its files: " + e);
      throw new CodException(
          Reason.FILE_ERROR,
          "The server cannot keep the call's files in its temporary folder. Its log says why.",
          e);
    } finally {
      requests.onCompleted(); // Frees a thread that still waits for input.
    }
  }

  private void serve(RunFiles files) throws IOException {
    RunStart start = receiveUploads(files);
    files.finishUploads();
    Outcome outcome = run(start, program(start, files));
    CodException fault = callersFault;
    if (fault != null) {
      throw outcome.failure().orElse(fault);
    }
    files.sendDownloads(chunk -> send(RunResponse.newBuilder().setDownload(chunk)));
    if (outcome.exitStatus().isPresent()
        || outcome.failure().isEmpty()
        || reachedTimeLimit(outcome)) {
      send(RunResponse.newBuilder().setResult(result(outcome)));
    }
    if (outcome.failure().isPresent()) {
      throw outcome.failure().get();
    }
  }

  private void signal(Signal signal) {
    try {
      relay.send(ProtoMapper.signal(signal));
    } catch (CodException unknown) {
      callersFault = unknown;
      caller.interrupt();
    }
  }

  private RunStart receiveUploads(RunFiles files) throws IOException {
    while (true) {
      RunRequest message = requests.next(backend.timeout()).orElse(RunRequest.getDefaultInstance());
      if (message.hasStart()) {
        return message.getStart();
      } else if (!message.hasUpload()) {
        throw new CodException(
            Reason.INVALID_ARGUMENT,
            "Send any uploads first, then one start, then any stdin and signals.");
      }
      files.add(message.getUpload());
    }
  }

  private Program program(RunStart start, RunFiles files) {
    Program program =
        Program.of(start.getCommandList())
            .withEnvironment(start.getEnvironmentMap())
            .relayingTo(
                new JobOutput(RunResponse.Builder::setStdout),
                new JobOutput(RunResponse.Builder::setStderr))
            .inScratchFolder()
            .downloadingInto(files.downloads());
    if (files.hasUploads()) {
      program = program.uploading(files.uploads().resolve("."));
    }
    for (String path : start.getDownloadsList()) {
      program = program.downloading(path);
    }
    Duration limit = ProtoMapper.duration(start.getTimeLimit(), "time_limit");
    if (!limit.isZero()) {
      program = program.withTimeLimit(limit);
    }
    return start.getStdin() ? program.withInput(requests.stdin()) : program;
  }

  private Outcome run(RunStart start, Program program) {
    Optional<Duration> lease =
        start.hasLease()
            ? Optional.of(ProtoMapper.duration(start.getLease(), "lease"))
            : Optional.empty();
    if (start.getClaimId().isEmpty()) {
      ClaimRequest request = ProtoMapper.request(start, backend.target());
      caller.requireWaiting();
      return backend
          .cod()
          .withTimeout(backend.timeout())
          .run(lease.map(request::withLease).orElse(request), Spread.of(1), program, relay::add)
          .get(0);
    }
    if (!start.getRequirements().isBlank()) {
      throw new CodException(
          Reason.INVALID_ARGUMENT, "Set either claim_id or requirements, not both.");
    } else if (start.getFreeOnly() || !start.getRank().isBlank() || start.getCpus() != 0) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "free_only, rank and cpus choose a slot, and claim_id has one already.");
    }
    Claim claim = claimWithId.apply(start.getClaimId());
    try (RunningProgram running = lease.map(claim::withLease).orElse(claim).start(program)) {
      relay.add(running);
      return running.waitFor();
    }
  }

  private static RunResult result(Outcome outcome) {
    RunResult.Builder result =
        RunResult.newBuilder()
            .setPublicId(outcome.id().toString())
            .setSlot(outcome.slot().orElse(""))
            .setTimeLimitReached(reachedTimeLimit(outcome));
    outcome.exitStatus().ifPresent(result::setExitStatus);
    return result.build();
  }

  private static boolean reachedTimeLimit(Outcome outcome) {
    return outcome.failure().flatMap(CodException::detail).equals(Optional.of(Detail.TIME_LIMIT));
  }

  /** Synchronized, because gRPC takes messages from one thread at a time. */
  private synchronized void send(RunResponse.Builder message) {
    caller.stream(message.build());
  }

  /** One of the job's output streams. A write waits until the caller has room for it. */
  private final class JobOutput extends OutputStream {
    private final BiFunction<RunResponse.Builder, ByteString, RunResponse.Builder> field;

    JobOutput(BiFunction<RunResponse.Builder, ByteString, RunResponse.Builder> field) {
      this.field = field;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        for (int sent = 0; sent < length; sent += RunFiles.CHUNK_BYTES) {
          int size = Math.min(length - sent, RunFiles.CHUNK_BYTES);
          send(
              field.apply(
                  RunResponse.newBuilder(), ByteString.copyFrom(bytes, offset + sent, size)));
        }
      } catch (CodException e) {
        callersFault = e;
        throw new IOException(e.getMessage(), e);
      }
    }
  }
}
