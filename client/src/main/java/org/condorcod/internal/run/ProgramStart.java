package org.condorcod.internal.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.run.RunProtocol.Inbound;
import org.condorcod.internal.run.RunProtocol.Place;
import org.condorcod.internal.run.RunProtocol.Topic;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.text.RemotePaths;
import org.condorcod.internal.transfer.UploadArchive;

/**
 * Sends a wrapper what did not fit into its ad, and waits until its program runs. The timeout is
 * for silence, so a transfer that moves may take any time.
 */
record ProgramStart(JobClaim claim, ProgramIo io, RunPlan plan, JobPayload payload) {
  private static final Log LOG = Log.of(ProgramStart.class);

  /** The pieces grow from this size, so that a slow link shows progress early. */
  private static final int FIRST_PIECE_BYTES = 256 << 10;

  /** Each copy that is starting holds one piece in memory. */
  private static final int PIECE_BYTES_AMONG_MANY = 1 << 20;

  void run(boolean wrapperWaits) {
    if (wrapperWaits && (plan.input().isPresent() || !payload.isAllInAd())) {
      // It goes the way that the rest will. If there is none, the program never starts.
      persist(() -> io.channel.send(Topic.GO.message(0), new byte[] {'\n'}));
    } else if (wrapperWaits) {
      persist(() -> io.acknowledgements.send(Topic.GO, 0, claim.settings().deadline().half()));
    }
    if (!payload.commandIsInAd()) {
      sendCommand();
    }
    if (payload.uploadsAreInAd()) {
      plan.countUploaded(plan.uploads.bytes());
    } else {
      sendUploads();
    }
    if (plan.input().isEmpty()) {
      io.channel.stopSending();
    }
    awaitStart();
    warnOfFolder();
    if (!io.status.started) {
      throw Refusals.of(plan, io.status);
    }
  }

  private void sendCommand() {
    var writer = new PieceWriter(Inbound.COMMAND, io.channel, io.status);
    byte[] command = payload.command;
    for (int start = 0, end; start < command.length && awaitRoom(writer); start = end) {
      end = Math.min(command.length, start + pieceBytes());
      byte[] piece = Arrays.copyOfRange(command, start, end);
      boolean isLast = end == command.length;
      persist(() -> writer.write(piece, isLast));
    }
  }

  private void sendUploads() {
    var writer = new PieceWriter(Inbound.UPLOAD, io.channel, io.status);
    try (var archive = new UploadArchive(plan.uploads)) {
      int size = FIRST_PIECE_BYTES;
      for (long counted = 0; archive.hasNext() && awaitRoom(writer); ) {
        byte[] piece = archive.next(Math.min(size, pieceBytes()));
        size = 2 * piece.length;
        persist(() -> writer.write(piece, !archive.hasNext()));
        plan.countUploaded(archive.fileBytes() - counted);
        counted = archive.fileBytes();
      }
    }
  }

  private int pieceBytes() {
    int most = io.channel.pieceBytes();
    return plan.hasManyCopies() ? Math.min(most, PIECE_BYTES_AMONG_MANY) : most;
  }

  /** Returns false if the wrapper takes no more. */
  private boolean awaitRoom(PieceWriter writer) {
    await(() -> writer.hasRoom() || io.status.ended);
    return !io.status.ended;
  }

  /** A program that removes our files at once has started too. */
  private void awaitStart() {
    try {
      await(() -> io.status.started || io.status.ended);
    } catch (CodException e) {
      if (e.reason() != Reason.FILE_ERROR) {
        throw e;
      }
      io.status.started = true;
    }
  }

  /** Reads the status until the condition holds. */
  private void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      Deadline deadline = claim.settings().deadline();
      BooleanSupplier hasNews =
          () -> {
            io.acknowledgements.repeat(deadline.half());
            return io.status.update(io.channel, deadline.half());
          };
      if (!Polling.until(deadline, () -> attempt(hasNews))) {
        throw tooSlow();
      }
    }
  }

  /** Repeats a step through broken connections, for a timeout after the first. */
  private void persist(Runnable step) {
    BooleanSupplier done =
        () -> {
          step.run();
          return true;
        };
    if (!attempt(done) && !Polling.until(claim.settings().deadline(), () -> attempt(done))) {
      throw tooSlow();
    }
  }

  private boolean attempt(BooleanSupplier step) {
    try {
      return step.getAsBoolean();
    } catch (CodException e) {
      if (!Failures.mayPass(e)) {
        throw e;
      } else if (!claim.hasJob()) {
        throw claim.killed();
      }
      LOG.debug(() -> "Trying again after: " + e.getMessage());
      return false;
    }
  }

  private static CodException tooSlow() {
    return new CodException(Reason.TIMEOUT, "The job did not start in time.");
  }

  private void warnOfFolder() {
    Path wanted = plan.program.folder();
    if (io.status.place == Place.SCRATCH) {
      plan.warnOnce(
          "The execute machine does not share "
              + wanted
              + ", so the job runs in "
              + (plan.isDetached()
                  ? "a new folder there. Only what is downloaded from it outlasts attach."
                  : "a scratch folder."));
    } else if (io.status.place == Place.OTHER && Files.isDirectory(wanted)) {
      plan.warnOnce(
          "The job runs in the execute machine's own "
              + RemotePaths.of(wanted)
              + ", which is not the one here.");
    }
  }
}
