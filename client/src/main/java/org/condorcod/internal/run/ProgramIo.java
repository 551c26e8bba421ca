package org.condorcod.internal.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.jspecify.annotations.Nullable;

/** Moves one running copy's status, output, input and downloads, a little at a time. */
final class ProgramIo implements AutoCloseable {
  private static final int DELIVERY_ATTEMPTS = 3;

  /** The pieces of input that may wait on the execute machine. */
  private static final int INPUTS_AHEAD = 3;

  final StatusLog status = new StatusLog();

  private final JobChannel channel;
  private final RunPlan plan;
  private final int index;
  private final List<OutputRelay> relays;
  private final Downloads downloads;
  private final List<StreamReader> readers = new ArrayList<>();
  private byte @Nullable [] unsentInput;
  private long inputsSent;
  private boolean inputEnded;
  private boolean readAll;

  ProgramIo(JobChannel channel, RunPlan plan, int index, RunThreads threads) {
    this.channel = channel;
    this.plan = plan;
    this.index = index;
    var out = new OutputRelay(plan.program.output(), plan, threads);
    var err = new OutputRelay(plan.program.errors(), plan, threads);
    relays = List.of(out, err);
    List<String> wanted = plan.program.downloads();
    downloads = new Downloads(wanted, plan.destinationOf(index), plan::countDownloaded);
    var size = new ReadSize(threads.running::get);
    readers.add(new StreamReader("out", channel, status, size, out::isReady, out::accept));
    readers.add(new StreamReader("err", channel, status, size, err::isReady, err::accept));
    if (!wanted.isEmpty()) {
      readers.add(new StreamReader("files", channel, status, size, () -> true, downloads::accept));
    }
  }

  JobChannel channel() {
    return channel;
  }

  /** Returns whether anything moved. */
  boolean pump(Deadline deadline) {
    List<String> files = new ArrayList<>(List.of(StatusLog.FILE));
    readers.forEach(reader -> files.add(reader.file()));
    // The status is measured first. If it has its last line, the other sizes are final.
    long[] sizes = channel.sizes(files, deadline);
    boolean moved = status.updateTo(sizes[0], channel, deadline);
    for (int i = 0; i < readers.size(); i++) {
      moved |= readers.get(i).copy(sizes[i + 1], deadline);
    }
    // Decided here, since sending input may read a later status than these sizes belong to.
    readAll = status.ended && readers.stream().allMatch(StreamReader::isCaughtUp);
    if (readAll) {
      relays.forEach(OutputRelay::finish);
    }
    return sendInput(deadline) || moved;
  }

  /** Puts a file into the job's folder, and makes sure that it is there. */
  void deliver(String file, byte[] bytes, Deadline deadline) {
    for (int attempt = 0; attempt < DELIVERY_ATTEMPTS; attempt++) {
      if (channel.deliver(file, bytes, deadline)) {
        return;
      }
      status.update(channel, deadline);
      if (status.delivered.equals(file) || status.ended) {
        return;
      }
    }
    throw new CodException(
        Reason.JOB_CONTROL_FAILED,
        "A helper job could not write to the job's scratch folder. Its disk may be full, or jobs"
            + " there may be hidden from one another.");
  }

  /** Whether the job has nothing more to say, and the user's streams have taken it all. */
  boolean isComplete() {
    return readAll && relays.stream().allMatch(OutputRelay::isIdle);
  }

  /** Drops further output where the user's stream is not taking any. */
  void discardStalledOutput() {
    relays.stream().filter(relay -> !relay.isReady()).forEach(OutputRelay::discard);
  }

  /** A failure of the user's streams, which is a reason to end the job. */
  Optional<CodException> streamFailure() {
    return relays.stream()
        .flatMap(relay -> relay.failure().stream())
        .findFirst()
        .or(() -> plan.input().flatMap(InputFeed::failure));
  }

  /** Puts the downloads in place. Returns what is missing from them or from the output. */
  List<CodException> finish() {
    relays.forEach(OutputRelay::finish);
    List<CodException> failures = new ArrayList<>();
    if (status.outputLost) {
      failures.add(
          new CodException(
              Reason.FILE_ERROR,
              "Part of the job's output was lost: it could not be stored on the execute machine."
                  + " That takes up to 16 MiB of disk for each stream."));
    }
    downloads.commit().ifPresent(failures::add);
    return failures;
  }

  @Override
  public void close() {
    downloads.close();
    channel.close();
  }

  private boolean sendInput(Deadline deadline) {
    InputFeed feed = plan.input().orElse(null);
    if (feed == null || inputEnded) {
      return false;
    } else if (status.inputClosed || status.exitStatus.isPresent()) {
      inputEnded = true;
      feed.leave(index);
      return false;
    }
    if (unsentInput == null && inputsSent - status.inputsFed < INPUTS_AHEAD) {
      unsentInput = feed.take(index).orElse(null);
    }
    byte[] bytes = unsentInput;
    if (bytes == null) {
      return false;
    }
    deliver("input." + inputsSent, bytes, deadline);
    inputsSent++;
    inputEnded = bytes.length == 0;
    unsentInput = null;
    return true;
  }
}
