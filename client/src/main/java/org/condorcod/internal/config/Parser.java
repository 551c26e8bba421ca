package org.condorcod.internal.config;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.condorcod.error.CodException;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;

/** Executes the statements of configuration files (config.cpp), but never runs a command. */
final class Parser {
  /** The cost of a statement apart from its text, so that the work limit also bounds memory. */
  private static final int STATEMENT_COST = 64;

  private final Settings settings;
  private final Macros macros;
  private final List<Path> files = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private int depth;

  Parser(Settings settings) {
    this.settings = settings;
    this.macros = new Macros(settings);
  }

  Macros macros() {
    return macros;
  }

  List<Path> files() {
    return files;
  }

  List<String> warnings() {
    return warnings;
  }

  /** Reads a file that {@code namedBy} names. A name that ends in "|" is a command's. */
  void read(String source, boolean required, String namedBy) {
    if (source.endsWith("|")) {
      declineCommand(source, namedBy);
      return;
    }
    Path file = path(source);
    if (!required && !Files.isReadable(file)) {
      if (Files.exists(file)) {
        warnings.add(file + " was skipped: this user may not read it.");
      }
      return;
    }
    if (files.size() == Limits.CONFIG_FILES) {
      throw macros.tooMuch("leads to more than " + Limits.CONFIG_FILES + " files");
    }
    String text;
    try {
      text = TextFile.read(file, Limits.CONFIG_FILE_BYTES);
    } catch (CodException e) {
      throw new CodException(e.reason(), namedBy + ": " + e.getMessage(), e.getCause());
    }
    files.add(file);
    parse(text, source);
  }

  Path path(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw macros.invalid(Values.quote(name) + " is not a path here: " + e.getReason() + ".");
    }
  }

  void define(String name, String text, String origin) {
    macros.at(origin);
    settings.define(name, macros.expandSelf(name, text), origin);
  }

  void use(String category, String template, String place) {
    String text = Templates.text(category, template);
    String name = "use " + category + " : " + template;
    if (text == null) {
      warnings.add(place + ": " + Values.quote(name) + " is not a template that we know.");
    } else {
      parse(text, place + ", " + name);
    }
  }

  private void parse(String text, String source) {
    macros.spend(text.length());
    Lines lines = new Lines(text, source);
    Conditionals conditionals = new Conditionals(macros, warnings);
    for (String line = lines.next(); line != null; line = lines.next()) {
      String place = lines.place();
      macros.at(place);
      macros.spend(STATEMENT_COST + place.length());
      // A leading colon hid a line from versions that had no conditionals.
      String statement = line.startsWith(":") ? Values.trim(line.substring(1)) : line;
      if (!conditionals.accept(statement, place) && conditionals.active() && !isHeading(line)) {
        carryOut(Statement.parse(statement, macros), lines);
      }
    }
    conditionals.finish();
  }

  /** The Windows installer writes headings as in an .ini file. */
  private static boolean isHeading(String line) {
    return line.startsWith("[") && line.endsWith("]");
  }

  private void carryOut(Statement statement, Lines lines) {
    String place = lines.place();
    String value = statement.value();
    switch (statement.keyword()) {
      case "include" -> include(Values.words(statement.options()), macros.expand(value), place);
      case "use" -> {
        for (String template : Values.words(withoutArguments(macros.expand(value)))) {
          use(macros.expand(statement.options()), template, place);
        }
      }
      case "warning" -> warnings.add(place + ": " + macros.expand(value));
      case "error" -> throw macros.invalid("the file itself says: " + macros.expand(value));
      default -> assign(statement, lines);
    }
  }

  private void assign(Statement statement, Lines lines) {
    String place = lines.place();
    String name = macros.expand(statement.name());
    if (!Macros.isName(name)) {
      throw macros.invalid(
          Values.quote(name) + " cannot name a setting. Use letters, digits, '_' and '.'.");
    }
    if (!statement.options().isEmpty()) {
      warnings.add(
          place
              + ": this line sets "
              + name
              + ". Remove "
              + Values.quote(statement.options())
              + ", or the word before it.");
    }
    String operator = statement.operator();
    String value = statement.value();
    if ((value.contains(" #") || value.contains("\t#")) && Defaults.concernsClients(name)) {
      warnings.add(
          place
              + ": '#' and what follows are part of the value of "
              + name
              + ". Give a comment a line of its own.");
    }
    if (operator.equals("@=")) {
      value = linesUpTo("@" + value, lines);
    } else if (operator.startsWith("+") && macros.isDefined(name)) {
      String separator = operator.substring(1, operator.length() - 1);
      String joint =
          separator.length() == 1 ? separator : separator.isEmpty() ? " " : " " + separator + " ";
      value = "$(" + name + ")" + joint + value;
    }
    define(name, value, place);
  }

  private String linesUpTo(String end, Lines lines) {
    StringBuilder value = new StringBuilder();
    for (String line = lines.next(); line != null; line = lines.next()) {
      if (line.equals(end)) {
        return value.toString();
      }
      value.append(value.length() == 0 ? "" : "\n").append(line);
    }
    throw macros.invalid("this value has no end. Add the line " + Values.quote(end) + " after it.");
  }

  private void include(List<String> options, String source, String place) {
    boolean required = true;
    boolean command = false;
    String cache = "";
    for (int i = 0; i < options.size(); i++) {
      String option = options.get(i).toLowerCase(Locale.ROOT);
      if (option.equals("ifexist") || option.equals("ifexists")) {
        required = false;
      } else if (option.equals("command") || option.equals("output")) {
        command = true;
      } else if (option.equals("into") && i + 1 < options.size()) {
        cache = macros.expand(options.get(++i));
      } else {
        throw macros.invalid("'include' takes ifexist, command and 'into FILE' before its colon.");
      }
    }
    // Once HTCondor has kept a command's output in a file, it too reads that and runs nothing.
    boolean cached = !cache.isEmpty() && Files.isReadable(path(cache));
    if (command && !cached) {
      declineCommand(source, place);
      return;
    }
    if (++depth > Limits.CONFIG_INCLUDE_DEPTH) {
      throw macros.tooMuch("nests includes more than " + Limits.CONFIG_INCLUDE_DEPTH + " deep");
    }
    read(cached ? cache : source, required, place);
    depth--;
  }

  private void declineCommand(String command, String place) {
    warnings.add(
        place
            + ": the command "
            + Values.quote(command)
            + " was not run, so the settings that it prints are missing. If they matter here, put"
            + " them in a file, or in _CONDOR_ variables.");
  }

  private static String withoutArguments(String templates) {
    StringBuilder names = new StringBuilder();
    int level = 0;
    for (int i = 0; i < templates.length(); i++) {
      char c = templates.charAt(i);
      level += c == '(' ? 1 : 0;
      names.append(level > 0 ? ' ' : c);
      level -= c == ')' ? 1 : 0;
    }
    return names.toString();
  }
}
