package org.condorcod.id;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the security session that a claim id defines: its part in square brackets. The
 * session's key is not here.
 *
 * <p>Immutable. Two are equal if their texts are.
 */
public final class SessionInfo {
  /** What {@code ExportSecSessionInfo} in {@code condor_io/condor_secman.cpp} writes in quotes. */
  private static final Set<String> STRINGS =
      Set.of(
          "cryptomethods",
          "cryptomethodslist",
          "encryption",
          "integrity",
          "shortversion",
          "validcommands");

  private static final String EXPIRES = "SessionExpires";
  private static final int MAX_TIME_DIGITS = 12;

  private final String text;
  private final Map<String, String> attributes;

  private SessionInfo(String text, Map<String, String> attributes) {
    this.text = text;
    this.attributes = Collections.unmodifiableMap(attributes);
  }

  /** Reads what is between the brackets, and puts back the quotes that a shell has removed. */
  static SessionInfo of(String body) throws Malformed {
    var attributes = new LinkedHashMap<String, String>();
    var text = new StringBuilder("[");
    boolean restored = false;
    boolean doubtful = false;
    for (int from = 0, to; from < body.length(); from = to + 1) {
      to = body.indexOf(';', from) < 0 ? body.length() : body.indexOf(';', from);
      String entry = body.substring(from, to);
      if (!Ascii.isMadeOf(entry, " ")) {
        int equals = entry.indexOf('=');
        String name = entry.substring(0, Math.max(equals, 0)).replace(" ", "");
        String written = entry.substring(equals + 1);
        String value = written.replace("\"", "");
        if (!Ascii.isWord(name, "_") || !(value.isEmpty() || Ascii.isWord(value, " .,_-+:/@*"))) {
          throw new Malformed("has session info that is not a list of Name=value");
        }
        value = value.trim();
        attributes.put(name, value);
        boolean quoted = written.trim().equals('"' + value + '"');
        if (!quoted && STRINGS.contains(name.toLowerCase(Locale.ROOT))) {
          entry = entry.substring(0, equals + 1) + '"' + value + '"';
          restored = true;
        } else if (!quoted && !name.equalsIgnoreCase(EXPIRES)) {
          doubtful = true;
        }
      }
      text.append(entry).append(to < body.length() ? ";" : "");
    }
    if (restored && doubtful) {
      throw new Malformed("has lost the quotes in its session info, and they cannot be restored");
    }
    var info = new SessionInfo(text.append(']').toString(), attributes);
    info.checkSettings();
    return info;
  }

  private void checkSettings() throws Malformed {
    for (String name : List.of("Encryption", "Integrity")) {
      String value = get(name);
      if (value != null && !value.equalsIgnoreCase("YES") && !value.equalsIgnoreCase("NO")) {
        throw new Malformed("has session info in which " + name + " is neither YES nor NO");
      }
    }
    String expires = get(EXPIRES);
    if (expires != null && Ascii.number(expires, MAX_TIME_DIGITS) < 0) {
      throw new Malformed("has session info in which " + EXPIRES + " is not a time");
    }
  }

  /**
   * The session's ciphers in upper case, the preferred one first: {@code CryptoMethodsList} where
   * there is one, or else {@code CryptoMethods}. Empty if the id names none.
   */
  public List<String> cryptoMethods() {
    String list = get("CryptoMethodsList");
    String methods = list == null || list.isEmpty() ? get("CryptoMethods") : list;
    return methods == null
        ? List.of()
        : List.copyOf(AddressSyntax.split(methods.toUpperCase(Locale.ROOT), "., "));
  }

  /** Whether messages are encrypted; empty if the id does not say. */
  public Optional<Boolean> encryption() {
    return flag("Encryption");
  }

  /** Whether messages are checked for tampering; empty if the id does not say. */
  public Optional<Boolean> integrity() {
    return flag("Integrity");
  }

  /** When the session ends; empty if it lasts as long as the claim. */
  public Optional<Instant> expires() {
    String value = get(EXPIRES);
    long seconds = value == null ? 0 : Long.parseLong(value);
    return seconds == 0 ? Optional.empty() : Optional.of(Instant.ofEpochSecond(seconds));
  }

  /** The startd's version, such as {@code 23.9.6}. Older startds do not give it. */
  public Optional<String> version() {
    return Optional.ofNullable(get("ShortVersion"));
  }

  /** Every attribute in the id's order and spelling, with its value unquoted. Unmodifiable. */
  public Map<String, String> attributes() {
    return attributes;
  }

  private Optional<Boolean> flag(String name) {
    String value = get(name);
    return value == null ? Optional.empty() : Optional.of(value.equalsIgnoreCase("YES"));
  }

  private @Nullable String get(String name) {
    String value = null;
    for (Map.Entry<String, String> attribute : attributes.entrySet()) {
      if (attribute.getKey().equalsIgnoreCase(name)) {
        value = attribute.getValue();
      }
    }
    return value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionInfo that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** The info as it stands in the id, with its brackets. */
  @Override
  public String toString() {
    return text;
  }
}
