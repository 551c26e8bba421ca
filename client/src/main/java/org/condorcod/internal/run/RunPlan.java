package org.condorcod.internal.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.condorcod.Program;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.text.RemotePaths;
import org.condorcod.internal.transfer.UploadList;
import org.jspecify.annotations.Nullable;

/**
 * What the copies of one program share. Making it checks all that can be checked before a slot is
 * claimed. Thread-safe.
 */
final class RunPlan {
  private static final Log LOG = Log.of(RunPlan.class);

  private enum Kind {
    ATTENDED,
    DETACHED,
    TASK
  }

  final Program program;
  final UploadList uploads;
  final LaunchScript script;

  /** The writes to the user's streams that are under way. */
  final AtomicInteger writes = new AtomicInteger();

  private final boolean manyCopies;
  private final boolean detached;
  private final Optional<DetachedFolder> attachedTo;
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();
  private @Nullable InputFeed input;
  private int copies = 1;
  private long uploaded;
  private long downloaded;

  RunPlan(Program program, boolean manyCopies) {
    this(program, manyCopies, Kind.ATTENDED, Optional.empty());
  }

  /** For a program that goes on without its client. */
  static RunPlan detached(Program program, boolean manyCopies) {
    if (program.input().isPresent()) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "A detached program cannot be given input. Upload it as a file.");
    }
    return new RunPlan(program, manyCopies, Kind.DETACHED, Optional.empty());
  }

  /** For a program whose output and downloads are those of a detached job. */
  static RunPlan attached(Program program, boolean manyCopies, Optional<DetachedFolder> job) {
    return new RunPlan(program, manyCopies, Kind.ATTENDED, job);
  }

  /** For a worker's task. Its folder for downloads is made when they come. */
  static RunPlan ofTask(Program program) {
    boolean named = program.folderRule() == Program.FolderRule.IF_PRESENT;
    return new RunPlan(
        named ? program : program.inScratchFolder(), false, Kind.TASK, Optional.empty());
  }

  private RunPlan(
      Program program, boolean manyCopies, Kind kind, Optional<DetachedFolder> attachedTo) {

    if (hasFiles(program) && program.folderRule() == Program.FolderRule.IF_PRESENT) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "A program with uploads or downloads runs in its scratch folder, so it cannot also have a"
              + " working folder. Leave out one or the other.");
    }
    Path destination = program.downloadFolder();
    if (kind == Kind.ATTENDED
        && !program.downloads().isEmpty()
        && !(Files.isDirectory(destination) && Files.isWritable(destination))) {
      throw new CodException(
          Reason.FILE_ERROR,
          "Cannot download into " + destination + ": it is not a writable folder.");
    }
    this.program = program;
    this.manyCopies = manyCopies;
    this.uploads = UploadList.of(program.uploads());
    this.detached = kind == Kind.DETACHED;
    this.attachedTo = attachedTo;
    Optional<String> exactFolder =
        kind == Kind.TASK && program.folderRule() == Program.FolderRule.IF_PRESENT
            ? Optional.of(RemotePaths.of(program.folder()))
            : attachedTo.filter(job -> hasFiles(program)).map(DetachedFolder::workingFolder);
    this.script = new LaunchScript(program, exactFolder);
  }

  static boolean hasFiles(Program program) {
    return !program.uploads().isEmpty() || !program.downloads().isEmpty();
  }

  /** Says how many copies there are, once that is known. */
  synchronized void begin(int count, RunThreads threads) {
    copies = count;
    input = program.input().map(in -> new InputFeed(in, count, threads)).orElse(null);
  }

  synchronized Optional<InputFeed> input() {
    return Optional.ofNullable(input);
  }

  boolean hasManyCopies() {
    return manyCopies;
  }

  boolean isDetached() {
    return detached;
  }

  Optional<DetachedFolder> attachedTo() {
    return attachedTo;
  }

  Path destinationOf(int index) {
    Path destination = program.downloadFolder();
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
    if (!program.uploads().isEmpty()) {
      program.listener().uploaded(uploaded, uploads.bytes() * copies);
    }
  }

  synchronized void countDownloaded(long bytes) {
    downloaded += bytes;
    program.listener().downloaded(downloaded);
  }
}
