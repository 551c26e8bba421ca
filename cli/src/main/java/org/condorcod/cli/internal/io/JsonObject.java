package org.condorcod.cli.internal.io;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A JSON object under construction. It prints as one line of ASCII. */
public final class JsonObject {
  private final StringJoiner members = new StringJoiner(",", "{", "}");

  /** The start of every result that is not a list. */
  public static JsonObject ok(boolean succeeded) {
    return new JsonObject().put("ok", succeeded);
  }

  /** Adds a number, boolean, object, list or optional as such, and anything else as a string. */
  public JsonObject put(String key, @Nullable Object value) {
    members.add(quoted(key) + ":" + of(value));
    return this;
  }

  public JsonObject putAll(JsonObject other) {
    members.merge(other.members);
    return this;
  }

  public static String of(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return of(optional.orElse(null));
    }
    if (value instanceof List<?> list) {
      var elements = new StringJoiner(",", "[", "]");
      for (Object element : list) {
        elements.add(of(element));
      }
      return elements.toString();
    }
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof JsonObject) {
      return String.valueOf(value);
    }
    return quoted(value.toString());
  }

  private static String quoted(String text) {
    var json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        json.append('\\').append(c);
      } else if (c < ' ' || c > '~') {
        json.append(TerminalText.escaped(c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
