package org.condorcod.stub.internal;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** HTCondor's settings, by name in any letter case. Immutable. */
public final class Configuration {
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Holds the defaults, and the given settings on top of them. */
  public Configuration(Map<String, String> defaults, Map<String, String> given) {
    values.putAll(defaults);
    values.putAll(given);
  }

  /** The value, which may be the empty string, if the setting is defined. */
  public Optional<String> get(String name) {
    return Optional.ofNullable(values.get(name));
  }

  /** The value of a setting that is {@code true} or {@code false}, or else the default. */
  public boolean isTrue(String name, boolean byDefault) {
    String value = get(name).orElse("");
    return byDefault ? !value.equalsIgnoreCase("false") : value.equalsIgnoreCase("true");
  }
}
