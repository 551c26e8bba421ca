package org.condorcod.internal.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Log;

/**
 * HTCondor's configuration, as a tool sees it. Immutable and thread-safe.
 *
 * <p>A value is expanded when it is read, so any getter may fail with {@code INVALID_CONFIG} or
 * {@code LIMIT_EXCEEDED}, and an error in a setting that nobody reads does no harm.
 */
public final class Config {
  private final Settings settings;
  private final List<Path> files;
  private final List<String> warnings;

  private Config(Settings settings, List<Path> files, List<String> warnings) {
    this.settings = settings;
    this.files = List.copyOf(files);
    this.warnings = List.copyOf(warnings);
  }

  /**
   * Reads the files, then the {@code _CONDOR_} variables, then the overrides. Having no file is
   * fine, and {@code CONDOR_CONFIG=ONLY_ENV} reads none. No command that a file names is run. Each
   * of the {@link #warnings} is logged.
   */
  public static Config load(Map<String, String> environment, Map<String, String> overrides) {
    return load(environment, overrides, System.getProperty("user.name", ""));
  }

  static Config load(Map<String, String> environment, Map<String, String> overrides, String user) {
    Settings settings = new Settings(environment, user);
    Parser parser = new Parser(settings);
    new Sources(settings, parser).readAll(overrides);
    for (String warning : parser.warnings()) {
      Log.of(Config.class).warn(warning);
    }
    return new Config(settings, parser.files(), parser.warnings());
  }

  /** The expanded value, or HTCondor's default; empty if the setting is unset or blank. */
  public Optional<String> get(String name) {
    String value = new Macros(settings).value(name);
    return value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  /** The value's items, which commas or white space separate. */
  public List<String> list(String name) {
    return Values.words(get(name).orElse(""));
  }

  /** The value as a truth value, which may be written as an expression. */
  public boolean bool(String name, boolean fallback) {
    Optional<String> text = get(name);
    if (text.isEmpty()) {
      return fallback;
    }
    Boolean value = Values.truth(text.get());
    if (value == null) {
      throw wrongType(name, text.get(), "true or false");
    }
    return value;
  }

  /** The value as a whole number, which may be written as an expression. */
  public long integer(String name, long fallback) {
    Optional<String> text = get(name);
    if (text.isEmpty()) {
      return fallback;
    }
    Number value = Values.number(text.get());
    if (value == null) {
      throw wrongType(name, text.get(), "a whole number");
    }
    return value.longValue();
  }

  /** Whether a file of that name is skipped in a folder of configuration files or tokens. */
  public boolean excludesFile(String name) {
    return new ExcludedFiles(settings, new Macros(settings)).contains(name);
  }

  /** A variable of the environment that this was loaded with. */
  public Optional<String> environment(String name) {
    return Optional.ofNullable(settings.environment().get(name));
  }

  /** The whole environment that this was loaded with. */
  public Map<String, String> environment() {
    return settings.environment();
  }

  /** The numeric id of the file's owner. Java gives one above 2^31 as a negative number. */
  public static String ownerId(Path file) throws IOException {
    return Integer.toUnsignedString((Integer) Files.getAttribute(file, "unix:uid"));
  }

  /** This process's numeric user id; empty if it is not known, as on Windows. */
  public String userId() {
    // On Linux /proc knows it, also for an account that is not in /etc/passwd.
    for (String path : List.of("/proc/self", System.getProperty("user.home", ""))) {
      try {
        return ownerId(Path.of(path));
      } catch (IOException | UnsupportedOperationException | IllegalArgumentException e) {
        Log.of(Config.class).debug(() -> "Cannot get the user id from " + path + ": " + e);
      }
    }
    return "";
  }

  /** The files that were read, in order. */
  public List<Path> files() {
    return files;
  }

  /** What was skipped while reading, such as a command whose output HTCondor would read. */
  public List<String> warnings() {
    return warnings;
  }

  /** Where the setting was last defined, such as "FILE, line 3"; empty for a default. */
  public Optional<String> origin(String name) {
    return Optional.ofNullable(settings.origin(name));
  }

  /** The setting's name and where it is defined, as the start of a sentence. */
  public String describe(String name) {
    return settings.describe(name);
  }

  private CodException wrongType(String name, String text, String wanted) {
    return new CodException(
        Reason.INVALID_CONFIG,
        settings.describe(name) + " is " + Values.quote(text) + ". Set it to " + wanted + ".");
  }
}
