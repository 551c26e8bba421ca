package org.condorcod.cli.gateway;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.proto.cod.v1.RunRequest;
import org.condorcod.proto.cod.v1.RunResponse;
import org.condorcod.proto.cod.v1.RunResult;
import org.condorcod.proto.cod.v1.RunStart;
import org.jspecify.annotations.Nullable;

/** Serves one Run call, on a thread of its own. */
final class RunCall {
  private final Backend backend;
  private final RpcCall<RunResponse> caller;
  private final RunRequests requests;
  private final Function<String, Claim> claimWithId;

  /** Why output could not be sent. The library only sees an IOException. */
  private volatile @Nullable CodException undelivered;

  RunCall(
      Backend backend,
      RpcCall<RunResponse> caller,
      RunRequests requests,
      Function<String, Claim> claimWithId) {
    this.backend = backend;
    this.caller = caller;
    this.requests = requests;
    this.claimWithId = claimWithId;
  }

  void serve() {
    try (var files = new RunFiles()) {
      RunStart start = receiveUploads(files);
      Outcome outcome = run(start, program(start, files));
      CodException lost = undelivered;
      if (lost != null) {
        throw lost.withClaimsLeft(
            outcome.failure().map(CodException::claimsLeft).orElse(List.of()));
      }
      files.sendDownloads(chunk -> send(RunResponse.newBuilder().setDownload(chunk)));
      if (outcome.exitStatus().isPresent() || outcome.failure().isEmpty()) {
        send(RunResponse.newBuilder().setResult(result(outcome)));
      }
      if (outcome.failure().isPresent()) {
        throw outcome.failure().get();
      }
    } catch (IOException | UncheckedIOException e) {
      throw new CodException(
          Reason.FILE_ERROR,
          "The server cannot keep the call's files in its temporary folder: " + e.getMessage(),
          e);
    } finally {
      requests.onCompleted(); // Frees a thread that still waits for input.
    }
  }

  private RunStart receiveUploads(RunFiles files) throws IOException {
    while (true) {
      RunRequest message = requests.next(backend.timeout()).orElse(RunRequest.getDefaultInstance());
      if (message.hasStart()) {
        return message.getStart();
      } else if (!message.hasUpload()) {
        throw new CodException(
            Reason.INVALID_ARGUMENT, "Send any uploads first, then one start, then any stdin.");
      }
      files.add(message.getUpload());
    }
  }

  private Program program(RunStart start, RunFiles files) {
    Program program =
        Program.of(start.getCommandList())
            .withEnvironment(start.getEnvironmentMap())
            .relayingTo(
                new Relay(RunResponse.Builder::setStdout),
                new Relay(RunResponse.Builder::setStderr))
            .inScratchFolder()
            .downloadingInto(files.downloads());
    if (files.hasUploads()) {
      program = program.uploading(files.uploads().resolve("."));
    }
    for (String path : start.getDownloadsList()) {
      program = program.downloading(path);
    }
    return start.getStdin() ? program.withInput(requests.stdin()) : program;
  }

  private Outcome run(RunStart start, Program program) {
    Optional<Duration> lease =
        start.hasLease()
            ? Optional.of(ProtoMapper.duration(start.getLease(), "lease"))
            : Optional.empty();
    if (start.getClaimId().isEmpty()) {
      ClaimRequest request = ProtoMapper.request(start.getRequirements(), backend.target());
      caller.requireWaiting();
      return backend
          .cod()
          .withTimeout(backend.timeout())
          .run(lease.map(request::withLease).orElse(request), program);
    }
    if (!start.getRequirements().isBlank()) {
      throw new CodException(
          Reason.INVALID_ARGUMENT, "Set either claim_id or requirements, not both.");
    }
    Claim claim = claimWithId.apply(start.getClaimId());
    try (RunningProgram running = lease.map(claim::withLease).orElse(claim).start(program)) {
      return running.waitFor();
    }
  }

  private static RunResult result(Outcome outcome) {
    RunResult.Builder result =
        RunResult.newBuilder()
            .setPublicId(outcome.id().toString())
            .setSlot(outcome.slot().orElse(""));
    outcome.exitStatus().ifPresent(result::setExitStatus);
    return result.build();
  }

  /** Synchronized, because gRPC takes messages from one thread at a time. */
  private synchronized void send(RunResponse.Builder message) {
    caller.stream(message.build());
  }

  /** One of the job's output streams. A write waits until the caller has room for it. */
  private final class Relay extends OutputStream {
    private final BiFunction<RunResponse.Builder, ByteString, RunResponse.Builder> field;

    Relay(BiFunction<RunResponse.Builder, ByteString, RunResponse.Builder> field) {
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
        undelivered = e;
        throw new IOException(e.getMessage(), e);
      }
    }
  }
}
