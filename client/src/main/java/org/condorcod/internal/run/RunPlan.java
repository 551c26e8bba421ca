package org.condorcod.internal.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * What the copies of one program share. Making it checks all that can be checked before a slot is
 * claimed. Thread-safe.
 */
final class RunPlan {
  private static final Log LOG = Log.of(RunPlan.class);

  final ProgramSpec program;
  final UploadList uploads;
  final LaunchScript script;

  /** The writes to the user's streams that are under way. */
  final AtomicInteger writes = new AtomicInteger();

  private final boolean manyCopies;
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();
  private @Nullable InputFeed input;
  private int copies = 1;
  private long uploaded;
  private long downloaded;

  RunPlan(ProgramSpec program, boolean manyCopies) {
    ProgramSpec.Transfers transfers = program.transfers();
    if (!transfers.isEmpty() && program.folder().rule() == ProgramSpec.Folder.Rule.IF_PRESENT) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "A program with uploads or downloads runs in its scratch folder, so it cannot also have a"
              + " working folder. Leave out one or the other.");
    }
    Path destination = transfers.destination();
    if (!transfers.downloads().isEmpty()
        && !(Files.isDirectory(destination) && Files.isWritable(destination))) {
      throw new CodException(
          Reason.FILE_ERROR,
          "Cannot download into " + destination + ": it is not a writable folder.");
    }
    this.program = program;
    this.manyCopies = manyCopies;
    this.uploads = UploadList.of(transfers.uploads());
    this.script = new LaunchScript(program);
  }

  /** Says how many copies there are, once that is known. */
  synchronized void begin(int count, RunThreads threads) {
    copies = count;
    input = program.streams().in().map(in -> new InputFeed(in, count, threads)).orElse(null);
  }

  synchronized Optional<InputFeed> input() {
    return Optional.ofNullable(input);
  }

  boolean hasManyCopies() {
    return manyCopies;
  }

  Path destinationOf(int index) {
    Path destination = program.transfers().destination();
    return manyCopies ? destination.resolve(Integer.toString(index)) : destination;
  }

  /** Logs the warning, unless another copy has. */
  void warnOnce(String warning) {
    if (warnings.add(warning)) {
      LOG.warn(warning);
    }
  }

  synchronized void countUploaded(long bytes) {
    uploaded += bytes;
    if (!program.transfers().uploads().isEmpty()) {
      program.transfers().listener().uploaded(uploaded, uploads.bytes() * copies);
    }
  }

  synchronized void countDownloaded(long bytes) {
    downloaded += bytes;
    program.transfers().listener().downloaded(downloaded);
  }
}
