package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.RemotePaths;
import org.jspecify.annotations.Nullable;

/**
 * A command line for {@link CodClient#run} or {@link Claim#start}, with its input, output and
 * files. It runs on a Unix execute machine. Immutable: each method returns a changed copy.
 */
public final class Program {
  /** Linux starts no program with a longer argument or variable. */
  private static final int WORD_BYTES = 131_071;

  private static final TransferListener NO_LISTENER = new TransferListener() {};

  /** What the execute machine must have at {@link #folder()} for the program to run there. */
  public enum FolderRule {
    /** Any folder of that path; see {@link #in}. */
    IF_PRESENT,
    /** The very folder that this machine has; see {@link #inIfShared}. */
    IF_SHARED,
    /** The program runs in its scratch folder in any case. */
    NEVER
  }

  private record Command(List<String> words, String name) {}

  private record Folder(Path path, FolderRule rule) {}

  private record Streams(
      Optional<InputStream> in, OutputStream out, OutputStream err, boolean labelled) {}

  private record Transfers(
      List<Path> uploads, List<String> downloads, Path destination, TransferListener listener) {}

  private final Command command;
  private final Map<String, String> environment;
  private final Folder folder;
  private final Streams streams;
  private final Transfers transfers;
  private final Optional<Duration> timeLimit;
  private final Optional<Consumer<List<SlotInfo>>> slotListener;

  private Program(
      Command command,
      Map<String, String> environment,
      Folder folder,
      Streams streams,
      Transfers transfers,
      Optional<Duration> timeLimit,
      Optional<Consumer<List<SlotInfo>>> slotListener) {
    this.command = command;
    this.environment = environment;
    this.folder = folder;
    this.streams = streams;
    this.transfers = transfers;
    this.timeLimit = timeLimit;
    this.slotListener = slotListener;
  }

  /**
   * The program and its arguments, which no shell expands. It has no input, and writes to this
   * process's standard output and error. It runs in this process's working folder if the execute
   * machine shares that.
   */
  public static Program of(List<String> command) {
    if (command.isEmpty() || command.get(0).isEmpty()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "There is no command. Name a program.");
    }
    command.forEach(Program::checkWord);
    Path here = Path.of("").toAbsolutePath();
    return new Program(
        new Command(List.copyOf(command), command.get(0)),
        Map.of(),
        new Folder(here, FolderRule.IF_SHARED),
        new Streams(Optional.empty(), System.out, System.err, false),
        new Transfers(List.of(), List.of(), here, NO_LISTENER),
        Optional.empty(),
        Optional.empty());
  }

  /** As {@link #of(List)}. */
  public static Program of(String... command) {
    return of(List.of(command));
  }

  /**
   * Runs in the execute machine's folder of this path, which need not exist here. If only this
   * machine has the folder, the program runs in its scratch folder, with a warning. A program with
   * uploads or downloads cannot also name a folder.
   */
  public Program in(Path folder) {
    return with(new Folder(RemotePaths.absolute(folder), FolderRule.IF_PRESENT));
  }

  /**
   * Runs in this folder only if the execute machine has the very same one, as over NFS. Otherwise
   * the program runs in its scratch folder, with a warning.
   */
  public Program inIfShared(Path folder) {
    return with(new Folder(folder.toAbsolutePath(), FolderRule.IF_SHARED));
  }

  /** Runs in the job's scratch folder, which is empty at the start and removed at the end. */
  public Program inScratchFolder() {
    return with(new Folder(folder(), FolderRule.NEVER));
  }

  /** Runs with these variables, beside the site's, the account's and {@code CONDOR_COD_INDEX}. */
  public Program withEnvironment(Map<String, String> variables) {
    variables.forEach(
        (name, value) -> {
          if (!name.matches("[A-Za-z_][A-Za-z0-9_]*")) {
            throw new CodException(
                Reason.INVALID_ARGUMENT,
                "'" + name + "' is not a variable name. Use letters, digits and underscores.");
          }
          checkWord(name + "=" + value);
        });
    return new Program(
        command, Map.copyOf(variables), folder, streams, transfers, timeLimit, slotListener);
  }

  /** Relays the output to these streams: by whole lines, when several copies run at once. */
  public Program relayingTo(OutputStream output, OutputStream errors) {
    return with(new Streams(input(), output, errors, isLabelled()));
  }

  /** Starts each line of output with the name of its copy's slot, a colon and a space. */
  public Program labelled() {
    return with(new Streams(input(), output(), errors(), true));
  }

  /**
   * Passes this stream on as standard input, with its end, to every copy. It is read ahead on a
   * thread of the client's, so it may be read further than the program reads. No read begins once
   * the program has ended. But Java cannot cancel a read that is waiting, so that one still takes
   * the stream's next bytes: do not go on using a stream such as {@code System.in}. It is not
   * closed.
   */
  public Program withInput(InputStream input) {
    return with(new Streams(Optional.of(input), output(), errors(), isLabelled()));
  }

  /**
   * Also puts this file or folder into the job's working folder, under its own name and with its
   * modes and times; {@code .} stands for the folder's contents. The program then runs in its
   * scratch folder. Links are followed. All uploads together may have 1 GiB and 100,000 files.
   */
  public Program uploading(Path path) {
    return with(append(uploads(), path), downloads(), downloadFolder(), listener());
  }

  /**
   * Also brings this file or folder back when the program has ended, whatever its status. It
   * arrives whole or not at all. The program then runs in its scratch folder.
   *
   * @param path relative to the job's working folder, and to {@link #downloadingInto} here
   */
  public Program downloading(String path) {
    checkWord(path);
    List<String> all = append(downloads(), normalize(RemotePaths.of(path, File.separator)));
    return with(uploads(), all, downloadFolder(), listener());
  }

  /**
   * Puts downloads under this folder, instead of this process's working folder. When several copies
   * run, each has a folder in it that is named by its index.
   */
  public Program downloadingInto(Path folder) {
    return with(uploads(), downloads(), folder.toAbsolutePath(), listener());
  }

  /** Tells the listener how uploads and downloads progress. */
  public Program reportingTo(TransferListener listener) {
    return with(uploads(), downloads(), downloadFolder(), listener);
  }

  /**
   * Ends the program if it still runs this long after its start: by TERM, and by KILL after the
   * client's grace period. Its output and downloads still arrive. The outcome has its status, and a
   * {@code TIMEOUT} whose detail is {@code TIME_LIMIT}. Time spent suspended counts too.
   */
  public Program withTimeLimit(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "A time limit must be longer than zero.");
    }
    return new Program(
        command, environment, folder, streams, transfers, Optional.of(limit), slotListener);
  }

  /**
   * Tells the listener where the copies will run, once, before any of them starts. Each slot is as
   * its claim found it. A held claim whose slot cannot be learned is left out.
   */
  public Program reportingSlotsTo(Consumer<List<SlotInfo>> listener) {
    return new Program(
        command, environment, folder, streams, transfers, timeLimit, Optional.of(listener));
  }

  /** Has {@link ClaimInfo#program()} show this name, which the whole pool can read. */
  public Program named(String name) {
    var renamed = new Command(command(), name);
    return new Program(renamed, environment, folder, streams, transfers, timeLimit, slotListener);
  }

  /** The program and its arguments. */
  public List<String> command() {
    return command.words();
  }

  /** The name that was given to {@link #named}, or else the command's first word. */
  public String name() {
    return command.name();
  }

  /** The variables that were given to {@link #withEnvironment}. */
  public Map<String, String> environment() {
    return environment;
  }

  /** The folder that was given to {@link #in} or {@link #inIfShared}, or this process's. */
  public Path folder() {
    return folder.path();
  }

  /** When the program runs in {@link #folder()}, if it has no uploads or downloads. */
  public FolderRule folderRule() {
    return folder.rule();
  }

  /** The stream that was given to {@link #withInput}. */
  public Optional<InputStream> input() {
    return streams.in();
  }

  /** Where standard output goes. */
  public OutputStream output() {
    return streams.out();
  }

  /** Where standard error goes. */
  public OutputStream errors() {
    return streams.err();
  }

  /** The paths that were given to {@link #uploading}. */
  public List<Path> uploads() {
    return transfers.uploads();
  }

  /** The paths that were given to {@link #downloading}, in their shortest form. */
  public List<String> downloads() {
    return transfers.downloads();
  }

  /** The folder under which downloads arrive. */
  public Path downloadFolder() {
    return transfers.destination();
  }

  /** The listener that was given to {@link #reportingTo}, or one that does nothing. */
  public TransferListener listener() {
    return transfers.listener();
  }

  /** The limit that was given to {@link #withTimeLimit}. */
  public Optional<Duration> timeLimit() {
    return timeLimit;
  }

  /** Whether {@link #labelled()} was asked for. */
  public boolean isLabelled() {
    return streams.labelled();
  }

  /** The listener that was given to {@link #reportingSlotsTo}. */
  public Optional<Consumer<List<SlotInfo>>> slotListener() {
    return slotListener;
  }

  private Program with(Folder other) {
    return new Program(command, environment, other, streams, transfers, timeLimit, slotListener);
  }

  private Program with(Streams other) {
    return new Program(command, environment, folder, other, transfers, timeLimit, slotListener);
  }

  private Program with(
      List<Path> uploads, List<String> downloads, Path destination, TransferListener listener) {
    var other = new Transfers(uploads, downloads, destination, listener);
    return new Program(command, environment, folder, streams, other, timeLimit, slotListener);
  }

  private List<Object> parts() {
    return List.of(command, environment, folder, streams, transfers, timeLimit, slotListener);
  }

  /** The path with no empty or "." parts. Fails unless it stays inside the working folder. */
  private static String normalize(String path) {
    List<String> parts = new ArrayList<>(List.of(path.split("/", -1)));
    parts.removeIf(part -> part.isEmpty() || part.equals("."));
    if (path.isEmpty() || path.startsWith("/") || parts.contains("..")) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "Cannot download '"
              + path
              + "'. Give a path inside the job's working folder, with no"
              + " leading '/' and no '..'.");
    }
    return parts.isEmpty() ? "." : String.join("/", parts);
  }

  private static <T> List<T> append(List<T> items, T item) {
    return Stream.concat(items.stream(), Stream.of(item)).distinct().toList();
  }

  private static void checkWord(String text) {
    if (text.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(text)) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "A program cannot be given a NUL character or half a surrogate pair. Remove it.");
    } else if (text.getBytes(UTF_8).length > WORD_BYTES) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "An argument or variable is over the limit of "
              + WORD_BYTES
              + " bytes. Upload it as a file.");
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Program program && parts().equals(program.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  /** The program's name. Arguments and variables may hold secrets, and are left out. */
  @Override
  public String toString() {
    return "Program[" + name() + "]";
  }
}
