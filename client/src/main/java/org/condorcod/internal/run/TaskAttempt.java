package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.run.RunProtocol.Inbound;
import org.condorcod.internal.transfer.Downloads;
import org.condorcod.internal.transfer.UploadArchive;
import org.jspecify.annotations.Nullable;

/** One run of a task on a worker. Nothing of it reaches the user until all of it has come. */
final class TaskAttempt implements AutoCloseable {
  private static final int PIECE_BYTES = 1 << 20;

  private final Worker worker;
  private final Task task;
  private final Program program;
  private final StatusLog status;
  private final List<Spool> answers = new ArrayList<>();
  private final List<CodException> failures = new ArrayList<>();
  private Deadline timeLimit = Deadline.never();

  /** When KILL is due, once TERM has been sent. */
  private @Nullable Deadline grace;

  TaskAttempt(Worker worker, Task task) {
    this.worker = worker;
    this.task = task;
    program = task.plan.program;
    status = new StatusLog(program.downloads().size());
  }

  Outcome run() throws Worker.Lost {
    try {
      if (sendFiles()) {
        execute();
      }
    } catch (IOException e) {
      failures.add(
          new CodException(
              Reason.FILE_ERROR, "Cannot relay the job's output: " + e.getMessage(), e));
    }
    Outcome outcome = worker.blankOutcome();
    outcome =
        status.exitStatus.isPresent()
            ? outcome.withExitStatus(status.exitStatus.getAsInt())
            : outcome;
    return failures.isEmpty() ? outcome : outcome.withFailure(Failures.joined(failures));
  }

  /** Returns false if the task is not to start. */
  private boolean sendFiles() throws Worker.Lost {
    try (var archive = new UploadArchive(task.plan.uploads)) {
      while (!task.plan.uploads.isEmpty()
          && archive.hasNext()
          && put(Inbound.UPLOAD, archive.next(PIECE_BYTES))) {
        program.listener().uploaded(archive.fileBytes(), task.plan.uploads.bytes());
      }
      InputStream input = task.input();
      byte[] piece;
      do {
        piece = input.readNBytes(PIECE_BYTES);
      } while (piece.length > 0 && put(Inbound.INPUT, piece));
    } catch (IOException e) {
      failures.add(
          new CodException(Reason.FILE_ERROR, "Cannot read the job's input: " + e.getMessage(), e));
    } catch (RuntimeException e) {
      failures.add(Failures.of(e));
    }
    boolean goesOn = failures.isEmpty() && !task.result.isDone();
    if (!goesOn) {
      worker.order("drop");
    }
    return goesOn;
  }

  /** Returns false once the task is cancelled. */
  private boolean put(Inbound stream, byte[] piece) throws Worker.Lost, IOException {
    worker.order("put " + stream.word() + " " + piece.length);
    worker.send(piece);
    try (Spool answer = worker.await(worker.out, () -> {})) {
      takeStatus(answer);
    }
    if (status.refusal != null) {
      worker.close(); // Its script has ended.
      throw Refusals.of(task.plan, status);
    }
    return !task.result.isDone();
  }

  private void execute() throws Worker.Lost, IOException {
    worker.order(
        "run " + Script.escape(new String(task.plan.script.forCopy(OptionalInt.empty()), UTF_8)));
    timeLimit = program.timeLimit().map(Deadline::after).orElse(Deadline.never());
    Spool output = next(worker.out);
    Spool files = next(worker.out);
    takeStatus(next(worker.out));
    Spool errors = next(worker.err);
    if (status.sharedChanged) {
      task.plan.warnOnce(
          "A task has changed a shared file, so its worker is replaced. Have tasks copy such a file first.");
      worker.close();
    }
    if (task.result.isDone()) {
      return;
    } else if (!status.started) {
      failures.add(Refusals.of(task.plan, status));
      return;
    } else if (status.ordersDone > 0) {
      failures.add(Failures.timeLimit());
    } else if (status.exitStatus.isEmpty()) {
      failures.add(
          new CodException(
              Reason.OUTCOME_UNKNOWN,
              "The job's status could not be stored on the execute machine. Is its disk full?"));
    }
    if (status.cutOff) {
      task.plan.warnOnce(
          "The program left processes that still ran two seconds after its end. They were killed; have it wait for them.");
    }
    download(files);
    relay(output, program.output());
    relay(errors, program.errors());
  }

  private Spool next(Answers stream) throws Worker.Lost {
    Spool answer = worker.await(stream, this::stopIfDue);
    answers.add(answer);
    return answer;
  }

  /** The worker ignores a signal for a task that has ended. */
  private void stopIfDue() {
    if (grace == null && (task.result.isDone() || timeLimit.expired())) {
      worker.order("TERM");
      grace = Deadline.after(worker.claim.settings().grace());
    } else if (grace != null && grace.expired()) {
      worker.order("KILL");
      grace = Deadline.after(ProgramSupervisor.PATIENCE);
    }
  }

  private void takeStatus(Spool answer) throws IOException {
    status.accept(answer.read().readNBytes(PIECE_BYTES));
  }

  private void download(Spool files) throws IOException {
    List<String> paths = program.downloads();
    if (!paths.isEmpty()) {
      try (var downloads =
          new Downloads(paths, program.downloadFolder(), task.plan::countDownloaded)) {
        downloads.unpack(files.read());
        downloads
            .commit(DownloadRelay.problems(status, paths.size(), true))
            .ifPresent(failures::add);
      }
    }
  }

  /** Tasks may share a stream, so each keeps it until it has written all. */
  private void relay(Spool bytes, OutputStream to) throws IOException {
    synchronized (to) {
      if (program.isLabelled()) {
        var labels = new LineLabels(worker.blankOutcome().slot().orElseThrow());
        InputStream in = bytes.read();
        for (byte[] piece = in.readNBytes(PIECE_BYTES);
            piece.length > 0;
            piece = in.readNBytes(PIECE_BYTES)) {
          to.write(labels.addTo(piece));
        }
        if (labels.isInLine()) {
          to.write('\n');
        }
      } else {
        bytes.read().transferTo(to);
      }
      OutputRelay.flush(to);
    }
  }

  @Override
  public void close() {
    answers.forEach(Spool::close);
  }
}
