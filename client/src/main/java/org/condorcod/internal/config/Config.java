package org.condorcod.internal.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** HTCondor's configuration, as a tool sees it. Immutable and thread-safe. */
public final class Config {
  private final Map<String, String> environment;
  private final Map<String, String> values = new HashMap<>();
  private final Map<String, String> origins = new HashMap<>();
  private final List<Path> files = new ArrayList<>();

  private Config(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
  }

  /** Reads the file that the environment names, then its variables, then the overrides. */
  public static Config load(Map<String, String> environment, Map<String, String> overrides) {
    Config config = new Config(environment);
    String root = environment.get("CONDOR_CONFIG");
    if (root != null && !root.equalsIgnoreCase("ONLY_ENV")) {
      config.read(Path.of(root));
    }
    environment.forEach(
        (name, value) -> {
          if (name.regionMatches(true, 0, "_CONDOR_", 0, 8)) {
            config.define(name.substring(8), value, "the environment");
          }
        });
    overrides.forEach((name, value) -> config.define(name, value, "an override"));
    return config;
  }

  /** The expanded value; empty if unset or blank. */
  public Optional<String> get(String name) {
    String key = name.toUpperCase(Locale.ROOT);
    StringBuilder text =
        new StringBuilder(values.getOrDefault("TOOL." + key, values.getOrDefault(key, "")));
    for (int at = text.indexOf("$("); at >= 0 && text.indexOf(")", at) > 0; ) {
      int end = text.indexOf(")", at);
      text.replace(at, end + 1, get(text.substring(at + 2, end)).orElse(""));
      at = text.indexOf("$(");
    }
    return Optional.of(text.toString().strip()).filter(value -> !value.isEmpty());
  }

  /** The value's items, which commas or white space separate. */
  public List<String> list(String name) {
    List<String> items = new ArrayList<>();
    for (var words = new StringTokenizer(get(name).orElse(""), ", \t"); words.hasMoreTokens(); ) {
      items.add(words.nextToken());
    }
    return List.copyOf(items);
  }

  /** The value as a truth value. */
  public boolean bool(String name, boolean fallback) {
    return get(name).map(Boolean::parseBoolean).orElse(fallback);
  }

  /** The value as a whole number. */
  public long integer(String name, long fallback) {
    return get(name).map(Long::parseLong).orElse(fallback);
  }

  /** A variable of the environment that this was loaded with. */
  public Optional<String> environment(String name) {
    return Optional.ofNullable(environment.get(name));
  }

  /** The files that were read, in order. */
  public List<Path> files() {
    return List.copyOf(files);
  }

  /** What was passed over while reading. */
  public List<String> warnings() {
    return List.of();
  }

  /** Where the setting was last defined. */
  public Optional<String> origin(String name) {
    return Optional.ofNullable(origins.get(name.toUpperCase(Locale.ROOT)));
  }

  private void read(Path file) {
    files.add(file);
    try {
      int number = 0;
      for (String line : Files.readAllLines(file)) {
        number++;
        int equals = line.indexOf('=');
        if (equals > 0 && !line.startsWith("#")) {
          define(line.substring(0, equals), line.substring(equals + 1), file + ", line " + number);
        }
      }
    } catch (IOException e) {
      throw new CodException(Reason.FILE_ERROR, "Cannot read " + file + ": " + e, e);
    }
  }

  private void define(String name, String value, String origin) {
    String key = name.strip().toUpperCase(Locale.ROOT);
    values.put(key, value.replace("$(" + key + ")", values.getOrDefault(key, "")));
    origins.put(key, origin);
  }
}
