package org.condorcod.cli.internal.run;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.condorcod.Program;
import org.condorcod.TransferListener;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.io.Progress;
import org.condorcod.cli.internal.io.RawText;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** The options of {@code run} that describe the program, its input and its files. */
final class ProgramOptions {
  static final Option STDIN =
      Option.flag("stdin", "Pass this command's input to the job. Default: the job gets no input.");
  static final Option UPLOAD =
      Option.value(
          "upload",
          "PATH",
          "Copy this file or folder into the job's working folder first. May be repeated.");
  static final Option DOWNLOAD =
      Option.value(
          "download",
          "PATH",
          "Copy this file or folder from the job's working folder afterwards, also if the job fails. May be repeated.");
  private static final Option DIRECTORY =
      Option.value("directory", "DIR", "Run in this folder of the execute machine.");
  private static final Option SCRATCH =
      Option.flag("scratch", "Run in the job's scratch folder, also if the current one is shared.");
  private static final Option TIME_LIMIT =
      Option.value(
          "time-limit",
          "TIME",
          "End the job when it has run for this long, and exit with status 124. Default: 0, for no limit.");
  private static final Option ENV =
      Option.value(
          "env",
          "NAME[=VALUE]",
          "Set this variable for the job. Without a value, copy it from here.");
  static final Option LABEL =
      Option.flag("label", "Start each line of output with the name of its copy's slot.");

  static final List<Option> ALL =
      List.of(STDIN, UPLOAD, DOWNLOAD, DIRECTORY, SCRATCH, ENV, TIME_LIMIT, LABEL);

  private ProgramOptions() {}

  static Program program(Invocation call, Progress progress) {
    check(call);
    Program program =
        of(call, UnaryOperator.identity())
            .relayingTo(jobOutput(call, progress), jobErrors(call, progress))
            .reportingTo(new Transfers(progress));
    for (String path : call.all(UPLOAD)) {
      program = program.uploading(call.path(UPLOAD, path));
    }
    program = WhereLine.addTo(program, call);
    return call.has(STDIN) ? program.withInput(call.shell().in()) : program;
  }

  static void check(Invocation call) {
    if (call.command().isEmpty()) {
      throw CommandFailure.usage("You must give a command to run, after --");
    }
    call.refuseTogether(DIRECTORY, SCRATCH, UPLOAD, DOWNLOAD);
    for (String word : call.command()) {
      RawText.requireUtf8(word);
    }
  }

  /**
   * The program with no streams or uploads. Its words and downloads are changed by the function.
   */
  static Program of(Invocation call, UnaryOperator<String> change) {
    Program program =
        inFolder(Program.of(call.command().stream().map(change).toList()), call)
            .withEnvironment(variables(call))
            .downloadingInto(call.shell().directory());
    for (String path : call.all(DOWNLOAD)) {
      program = program.downloading(change.apply(path));
    }
    program =
        call.duration(TIME_LIMIT)
            .filter(limit -> !limit.isZero())
            .map(program::withTimeLimit)
            .orElse(program);
    return call.has(LABEL) ? program.labelled() : program;
  }

  /** With --json, stdout holds the JSON and nothing else. */
  static OutputStream jobOutput(Invocation call, Progress progress) {
    Output out = call.json() ? call.err() : call.out();
    return jobStream(
        call,
        0,
        Output.STDOUT,
        out.isTerminal() ? progress.sharedWith(out.stream()) : out.stream());
  }

  static OutputStream jobErrors(Invocation call, Progress progress) {
    return jobStream(call, 0, Output.STDERR, progress.sharedWith(call.err().stream()));
  }

  static OutputStream jobStream(Invocation call, int line, int descriptor, OutputStream usual) {
    return call.shell().jobStreams().map(apart -> apart.of(line, descriptor)).orElse(usual);
  }

  private static Program inFolder(Program program, Invocation call) {
    if (call.has(SCRATCH)) {
      return program.inScratchFolder();
    }
    Optional<String> given = call.text(DIRECTORY);
    if (given.isEmpty() || !given.get().startsWith("/")) {
      RawText.requireDecodable(call.shell().directory());
    }
    if (given.isEmpty()) {
      return program.inIfShared(call.shell().directory());
    }
    RawText.requireUtf8(given.get());
    Path folder = call.path(DIRECTORY, given.get());
    return program.in(given.get().startsWith("/") ? Path.of(given.get()) : folder);
  }

  private static Map<String, String> variables(Invocation call) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String entry : call.all(ENV)) {
      int equals = entry.indexOf('=');
      String value =
          equals < 0 ? call.shell().environment().get(entry) : entry.substring(equals + 1);
      if (value == null) {
        throw new CodException(
            Reason.INVALID_ARGUMENT,
            ENV
                + " names "
                + TerminalText.echo(entry)
                + ", which is not set. Give it as NAME=VALUE.");
      }
      String name = equals < 0 ? entry : entry.substring(0, equals);
      RawText.requireUtf8(name, value);
      variables.put(name, value);
    }
    return variables;
  }

  record Transfers(Progress progress) implements TransferListener {
    @Override
    public void uploaded(long bytes, long total) {
      progress.uploaded(bytes, total);
    }

    @Override
    public void downloaded(long bytes) {
      progress.downloaded(bytes);
    }
  }
}
