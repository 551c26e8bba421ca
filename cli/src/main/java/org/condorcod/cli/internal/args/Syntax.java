package org.condorcod.cli.internal.args;

import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** What a subcommand takes, and what its help says. Each also takes --json, -debug and -help. */
public final class Syntax {
  private final String synopsis;
  private final String description;
  private final List<Option> options = new ArrayList<>();
  private final List<String> examples = new ArrayList<>();
  private @Nullable String commandHelp;

  /**
   * Starts a syntax.
   *
   * @param synopsis what follows the subcommand's name in the usage line
   * @param description a paragraph, to follow the summary in the subcommand table
   */
  public Syntax(String synopsis, String description) {
    this.synopsis = synopsis;
    this.description = description;
  }

  public Syntax with(Option... more) {
    return with(List.of(more));
  }

  public Syntax with(List<Option> more) {
    options.addAll(more);
    return this;
  }

  /** Takes a command line after the options. */
  public Syntax withCommand(String help) {
    commandHelp = help;
    return this;
  }

  /** Adds a line of shell to the help. */
  public Syntax example(String line) {
    examples.add(line);
    return this;
  }

  public String synopsis() {
    return synopsis;
  }

  public String description() {
    return description;
  }

  public List<String> examples() {
    return examples;
  }

  public List<Option> options() {
    List<Option> all = new ArrayList<>(options);
    all.addAll(List.of(Option.JSON, Option.DEBUG, Option.HELP, Option.VERSION));
    return all;
  }

  /** How many of the original's options this could be short for. */
  int meanings(String abbreviation) {
    if (abbreviation.length() < 2 || !abbreviation.startsWith("-")) {
      return 0;
    }
    String start = abbreviation.substring(1);
    int count = 0;
    for (Option option : options()) {
      if (option.original() && option.name().startsWith(start)) {
        count++;
      }
    }
    return count;
  }

  /** Picocli's model, for help and its generators. Completion offers files to options of File. */
  public CommandSpec describe() {
    return model(List.of(), File.class);
  }

  /**
   * Picocli's model, for these arguments. Its own abbreviations would cover {@code --long} names
   * too, and so let a later option break a script. Instead, each abbreviation in use becomes an
   * extra name.
   */
  CommandSpec toParse(List<String> args) {
    return model(args, String.class);
  }

  private CommandSpec model(List<String> args, Class<?> pathType) {
    CommandSpec spec = CommandSpec.create().interpolateVariables(false);
    spec.parser()
        .expandAtFiles(false)
        .posixClusteredShortOptionsAllowed(false)
        .overwrittenOptionsAllowed(true)
        .stopAtPositional(commandHelp != null);
    for (Option option : options()) {
      OptionSpec.Builder builder =
          OptionSpec.builder(names(option, args))
              .description(option.help())
              .hidden(option.help().isEmpty())
              .usageHelp(option.name().equals(Option.HELP.name()))
              .versionHelp(option.name().equals(Option.VERSION.name()));
      String label = option.label();
      if (label != null) {
        boolean isPath = label.equals("FILE") || label.equals("DIR") || label.equals("PATH");
        builder.paramLabel(label).type(isPath ? pathType : String.class);
      }
      spec.addOption(builder.build());
    }
    if (commandHelp != null) {
      spec.addPositional(
          PositionalParamSpec.builder()
              .paramLabel("COMMAND")
              .description(commandHelp)
              .arity("0..*")
              .type(String[].class)
              .build());
    }
    return spec;
  }

  private String[] names(Option option, List<String> args) {
    Set<String> names = new LinkedHashSet<>();
    if (option.original()) {
      String full = option.toString();
      names.add(full);
      for (String arg : args) {
        if (full.startsWith(arg) && meanings(arg) == 1) {
          names.add(arg);
        }
      }
    }
    String shortName = option.shortName();
    if (shortName != null) {
      names.add(shortName);
    }
    names.add(option.longName());
    return names.toArray(new String[0]);
  }
}
