package org.condorcod.internal.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.run.RunProtocol.Inbound;
import org.condorcod.internal.run.RunProtocol.Outbound;
import org.jspecify.annotations.Nullable;

/** Moves one running copy's status, output, input and downloads, a little at a time. */
final class ProgramIo implements AutoCloseable {
  final JobChannel channel;
  final StatusLog status;
  final Acknowledgements acknowledgements;
  final SignalQueue signals;
  private final RunPlan plan;
  private final int index;
  private final List<OutputRelay> relays;
  private final List<StreamReader> readers = new ArrayList<>();
  private final @Nullable DownloadRelay downloads;
  private final PieceWriter input;
  private byte @Nullable [] unsentInput;
  private boolean inputEnded;
  private boolean readAll;

  ProgramIo(JobChannel channel, RunPlan plan, int index, String slot, RunThreads threads) {
    this.channel = channel;
    this.plan = plan;
    this.index = index;
    status = new StatusLog(plan.program.downloads().size());
    acknowledgements = new Acknowledgements(channel, status);
    signals = new SignalQueue(channel, status);
    input = new PieceWriter(Inbound.INPUT, channel, status);
    var out = new OutputRelay(plan.program.output(), slot, plan, threads);
    var err = new OutputRelay(plan.program.errors(), slot, plan, threads);
    relays = List.of(out, err);
    var size = new ReadSize(threads.running::get);
    readers.add(new StreamReader(Outbound.OUT, channel, status, acknowledgements, size, out));
    readers.add(new StreamReader(Outbound.ERR, channel, status, acknowledgements, size, err));
    downloads =
        plan.program.downloads().isEmpty()
            ? null
            : new DownloadRelay(plan, index, threads::runBlocking);
    if (downloads != null) {
      readers.add(
          new StreamReader(Outbound.FILES, channel, status, acknowledgements, size, downloads));
    }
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
    readAll = status.ended && readers.stream().allMatch(StreamReader::isCaughtUp);
    if (readAll) {
      readers.forEach(reader -> reader.receiver.finish());
    }
    acknowledgements.repeat(deadline);
    return sendInput() || moved;
  }

  /** Whether the job has nothing more to say, and the user's streams have taken it all. */
  boolean isComplete() {
    return readAll && readers.stream().allMatch(reader -> reader.receiver.isIdle());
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
    relays.forEach(relay -> relay.failure().ifPresent(failures::add));
    if (status.heldOpen) {
      plan.warnOnce(
          "The program left a process that holds its output open and cannot be found. It may still be running.");
    } else if (status.cutOff) {
      plan.warnOnce(
          "The program left processes that still held its output open two seconds after its end. They were killed; have it wait for them.");
    }
    boolean whole =
        readers.get(0).isWhole(status.heldOpen) && readers.get(1).isWhole(status.heldOpen);
    if (!whole && (readAll || status.of(Outbound.OUT).lost || status.of(Outbound.ERR).lost)) {
      failures.add(
          new CodException(
              Reason.FILE_ERROR,
              "Part of the job's output was lost: it could not be stored on the execute machine."
                  + " That takes up to 16 MiB of disk for each stream."));
    }
    if (downloads != null) {
      boolean unpacked = readAll && downloads.isIdle() && readers.get(2).isWhole(false);
      downloads.commit(status, unpacked).ifPresent(failures::add);
    }
    return failures;
  }

  @Override
  public void close() {
    if (downloads != null) {
      downloads.close();
    }
    channel.close();
  }

  private boolean sendInput() {
    InputFeed feed = plan.input().orElse(null);
    if (feed == null || inputEnded) {
      return false;
    }
    boolean wanted = !status.inputClosed && status.exitStatus.isEmpty();
    if (wanted && unsentInput == null && input.hasRoom()) {
      unsentInput = feed.take(index).orElse(null);
    }
    byte[] bytes = wanted ? unsentInput : null;
    if (bytes != null) {
      input.write(bytes, bytes.length == 0);
      unsentInput = null;
    }
    if (!wanted || (bytes != null && bytes.length == 0)) {
      inputEnded = true;
      feed.leave(index);
      channel.stopSending();
    }
    return bytes != null;
  }
}
