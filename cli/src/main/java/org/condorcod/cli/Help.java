package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.io.ProcessEnvironment;
import org.condorcod.cli.internal.io.Suggestions;
import org.condorcod.cli.internal.io.TerminalText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** The help and the version. They are built only when asked for. */
final class Help {
  private static final int WIDTH = 100;

  /** A subcommand, whose name is its {@code toString}. */
  interface Topic {
    String summary();

    /** The heading under which the main help lists it. */
    String group();

    Subcommand load();
  }

  private final List<Topic> topics;

  Help(List<Topic> topics) {
    this.topics = topics;
  }

  Topic topic(String word) {
    return topics.stream()
        .filter(topic -> topic.toString().equals(word))
        .findFirst()
        .orElseThrow(() -> unknownCommand(word));
  }

  CommandFailure unknownCommand(String word) {
    String echo = TerminalText.echo(word);
    CommandFailure failure =
        CommandFailure.usage(
            "unknown command \""
                + ProcessEnvironment.NAME
                + " "
                + echo.substring(1, echo.length() - 1)
                + '"');
    Suggestions.closest(word, topics.stream().map(Topic::toString).toList())
        .ifPresent(meant -> failure.advise("Did you mean '" + meant + "'?"));
    return failure;
  }

  /** The whole program, for Picocli's man page and completion generators. */
  CommandLine commandLine() {
    Syntax syntax = topLevel();
    CommandSpec root =
        describe(
            syntax,
            ProcessEnvironment.NAME,
            "Claim an HTCondor slot right now, and run jobs on it.");
    root.name(ProcessEnvironment.NAME).version(version());
    root.usageMessage()
        .commandListHeading("")
        .sectionMap()
        .put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, this::inGroups);
    for (Topic topic : topics) {
      root.addSubcommand(
          topic.toString(),
          describe(topic.load().syntax(), ProcessEnvironment.NAME + " " + topic, topic.summary()));
    }
    return new CommandLine(root);
  }

  private String inGroups(CommandLine.Help help) {
    var text = new StringBuilder();
    String group = "";
    for (Topic topic : topics) {
      if (!topic.group().equals(group)) {
        group = topic.group();
        text.append("%n%s:%n".formatted(group));
      }
      text.append(help.ansi().string("  @|bold %-15s|@ %s%n".formatted(topic, topic.summary())));
    }
    return text.toString();
  }

  static Syntax topLevel() {
    return new Syntax(
            "COMMAND [OPTIONS]",
            "This is Computing On Demand: where no core is free, batch jobs give way to yours."
                + " 'condor_cod COMMAND --help' explains each command.")
        .example("condor_cod run --stub -- /bin/echo hello")
        .example("condor_cod request --lease 10m --id-file claim.id")
        .example("condor_cod release --id-file claim.id");
  }

  private static CommandSpec describe(Syntax syntax, String name, String summary) {
    CommandSpec spec = syntax.describe();
    spec.usageMessage()
        .width(WIDTH)
        .longOptionsMaxWidth(34)
        .sortOptions(false)
        .customSynopsis("@|bold " + name + "|@ " + syntax.synopsis())
        .description(summary, "", syntax.description())
        .descriptionHeading("%n")
        .parameterListHeading("%n")
        .optionListHeading("%nOptions:%n")
        .footerHeading("%nExamples:%n")
        .footer(syntax.examples().stream().map(line -> "  " + line).toArray(String[]::new));
    return spec;
  }

  /** Shows the help of a subcommand, or with null that of the program. */
  void show(@Nullable Topic topic, ProcessEnvironment shell, Output to, boolean json) {
    CommandLine command = commandLine();
    if (topic != null) {
      command = Objects.requireNonNull(command.getSubcommands().get(topic.toString()));
    }
    if (json) {
      shell
          .out()
          .print(JsonObject.ok(true).put("help", command.getUsageMessage(Ansi.OFF)).toString());
    } else {
      to.printAsIs(command.getUsageMessage(shell.showsColour(to) ? Ansi.ON : Ansi.OFF));
    }
  }

  /** The short form, to follow a usage error. */
  static List<String> reminder(@Nullable Topic topic) {
    String name = topic == null ? ProcessEnvironment.NAME : ProcessEnvironment.NAME + " " + topic;
    Syntax syntax = topic == null ? topLevel() : topic.load().syntax();
    return List.of(
        "Usage: " + name + " " + syntax.synopsis(),
        "'"
            + name
            + " --help' lists the "
            + (topic == null ? "commands" : "options")
            + ", with examples.");
  }

  /** Prints two lines in the original tool's format. */
  static void showVersion(Output out, boolean json) {
    String platform = System.getProperty("os.arch") + "-Java_" + Runtime.version().feature();
    if (json) {
      out.print(JsonObject.ok(true).put("version", version()).put("platform", platform).toString());
    } else {
      out.print(
          List.of(
              "$CondorVersion: " + version() + " condor-cod $",
              "$CondorPlatform: " + platform + " $"));
    }
  }

  private static String version() {
    try (InputStream in = Objects.requireNonNull(Help.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
