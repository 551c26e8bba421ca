package org.condorcod.internal.config;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table of unexpanded values. Names ignore case. It changes only while files are read. */
final class Settings {
  private static final String SUBSYSTEM = "TOOL.";

  private record Definition(String text, String origin) {}

  private final Map<String, Definition> definitions = new HashMap<>();
  private final Map<String, String> environment;
  private final Machine machine;

  Settings(Map<String, String> environment, String user) {
    this.environment = Map.copyOf(environment);
    this.machine = new Machine(user);
  }

  static String key(String name) {
    return name.toUpperCase(Locale.ROOT);
  }

  /** The key without the prefix {@code TOOL.}. */
  static String unprefixed(String key) {
    return key.startsWith(SUBSYSTEM) ? key.substring(SUBSYSTEM.length()) : key;
  }

  Map<String, String> environment() {
    return environment;
  }

  Set<String> keys() {
    return definitions.keySet();
  }

  void define(String name, String text, String origin) {
    definitions.put(key(name), new Definition(text, origin));
  }

  /** Drops the {@code TOOL.} definition, which would hide the plain one. */
  void dropPrefixed(String name) {
    definitions.remove(SUBSYSTEM + key(name));
  }

  /** The unexpanded value. {@code macros} expands the settings that a detected value depends on. */
  @Nullable String text(String name, Macros macros) {
    String key = key(name);
    String fixed = machine.fixed(key, macros);
    if (fixed != null) {
      return fixed;
    }
    Definition definition = find(key);
    if (definition != null && !(definition.text.isEmpty() && Defaults.replacesBlank(key))) {
      return definition.text;
    }
    String builtIn = Defaults.of(key, macros);
    return builtIn != null ? builtIn : machine.detected(key, macros);
  }

  @Nullable String origin(String name) {
    Definition definition = find(key(name));
    return definition == null ? null : definition.origin;
  }

  /** The setting's name and where it is defined, to begin a message with. */
  String describe(String name) {
    String origin = origin(name);
    return "The setting " + name + (origin == null ? "" : " (" + origin + ")");
  }

  private @Nullable Definition find(String key) {
    Definition ours = definitions.get(SUBSYSTEM + key);
    return ours != null ? ours : definitions.get(key);
  }
}
