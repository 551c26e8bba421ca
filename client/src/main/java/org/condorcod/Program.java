package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.run.Downloads;
import org.condorcod.internal.run.ProgramSpec;
import org.jspecify.annotations.Nullable;

/**
 * A command line for {@link CodClient#run} or {@link Claim#start}, with its input, output and
 * files. It runs on a Unix execute machine. Immutable: each method returns a changed copy.
 */
public final class Program {
  /** Linux starts no program with a longer argument or variable. */
  private static final int WORD_BYTES = 131_071;

  private static final TransferListener NO_LISTENER = new TransferListener() {};

  private final ProgramSpec spec;

  private Program(ProgramSpec spec) {
    this.spec = spec;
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
        new ProgramSpec(
            List.copyOf(command),
            Map.of(),
            new ProgramSpec.Folder(here, ProgramSpec.Folder.Rule.IF_SHARED),
            new ProgramSpec.Streams(Optional.empty(), System.out, System.err),
            new ProgramSpec.Transfers(List.of(), List.of(), here, NO_LISTENER)));
  }

  /**
   * Runs in the execute machine's folder of this path, which need not exist here. If only this
   * machine has the folder, the program runs in its scratch folder, with a warning. A program with
   * uploads or downloads cannot also name a folder.
   */
  public Program in(Path folder) {
    return new Program(
        spec.with(
            new ProgramSpec.Folder(folder.toAbsolutePath(), ProgramSpec.Folder.Rule.IF_PRESENT)));
  }

  /**
   * Runs in this folder only if the execute machine has the very same one, as over NFS. Otherwise
   * the program runs in its scratch folder, with a warning.
   */
  public Program inIfShared(Path folder) {
    return new Program(
        spec.with(
            new ProgramSpec.Folder(folder.toAbsolutePath(), ProgramSpec.Folder.Rule.IF_SHARED)));
  }

  /** Runs in the job's scratch folder, which is empty at the start and removed at the end. */
  public Program inScratchFolder() {
    return new Program(
        spec.with(new ProgramSpec.Folder(spec.folder().path(), ProgramSpec.Folder.Rule.NEVER)));
  }

  /** Runs with these variables, beside HTCondor's own and {@code CONDOR_COD_INDEX}. */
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
    return new Program(spec.with(Map.copyOf(variables)));
  }

  /** Relays the output to these streams: by whole lines, when several copies run at once. */
  public Program relayingTo(OutputStream output, OutputStream errors) {
    return new Program(spec.with(new ProgramSpec.Streams(spec.streams().in(), output, errors)));
  }

  /**
   * Passes this stream on as standard input, with its end, to every copy. It is read ahead on a
   * thread of the client's, so it may be read further than the program reads. It is not closed.
   */
  public Program withInput(InputStream input) {
    ProgramSpec.Streams old = spec.streams();
    return new Program(
        spec.with(new ProgramSpec.Streams(Optional.of(input), old.out(), old.err())));
  }

  /**
   * Also puts this file or folder into the job's working folder, under its own name and with its
   * run bits; {@code .} stands for the folder's contents. The program then runs in its scratch
   * folder. Links are followed. All uploads together may have 1 GiB and 100,000 files.
   */
  public Program uploading(Path path) {
    return with(append(uploads(), path), downloads(), spec.transfers().destination(), listener());
  }

  /**
   * Also brings this file or folder back when the program has ended, whatever its status. It
   * arrives whole or not at all. The program then runs in its scratch folder.
   *
   * @param path relative to the job's working folder, and to {@link #downloadingInto} here
   */
  public Program downloading(String path) {
    checkWord(path);
    List<String> all = append(downloads(), Downloads.normalize(path));
    return with(uploads(), all, spec.transfers().destination(), listener());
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
    return with(uploads(), downloads(), spec.transfers().destination(), listener);
  }

  /** The program and its arguments. */
  public List<String> command() {
    return spec.command();
  }

  /** The variables that were given to {@link #withEnvironment}. */
  public Map<String, String> environment() {
    return spec.environment();
  }

  /** The paths that were given to {@link #uploading}. */
  public List<Path> uploads() {
    return spec.transfers().uploads();
  }

  /** The paths that were given to {@link #downloading}, in their shortest form. */
  public List<String> downloads() {
    return spec.transfers().downloads();
  }

  ProgramSpec spec() {
    return spec;
  }

  private TransferListener listener() {
    return spec.transfers().listener();
  }

  private Program with(
      List<Path> uploads, List<String> downloads, Path destination, TransferListener listener) {
    return new Program(
        spec.with(new ProgramSpec.Transfers(uploads, downloads, destination, listener)));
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
    return other instanceof Program program && spec.equals(program.spec);
  }

  @Override
  public int hashCode() {
    return spec.hashCode();
  }

  /** The program's name. Arguments and variables may hold secrets, and are left out. */
  @Override
  public String toString() {
    return "Program[" + spec.command().get(0) + "]";
  }
}
