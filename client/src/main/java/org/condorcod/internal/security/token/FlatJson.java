package org.condorcod.internal.security.token;

import java.util.HashMap;
import java.util.Map;

/**
 * Reads the members of one JSON object as text: strings decoded, numbers and words as written.
 * Arrays and inner objects are skipped without recursion, since no claim that we use is one.
 */
final class FlatJson {
  private final String json;
  private int at;

  private FlatJson(String json) {
    this.json = json;
  }

  /** Throws {@link IllegalArgumentException} if the text is not a JSON object. */
  static Map<String, String> parse(String json) {
    return new FlatJson(json.strip()).object();
  }

  private Map<String, String> object() {
    Map<String, String> members = new HashMap<>();
    require(take('{'));
    if (!take('}')) {
      do {
        String name = string();
        require(take(':'));
        if (peek() == '{' || peek() == '[') {
          skipNested();
        } else {
          members.put(name, peek() == '"' ? string() : word());
        }
      } while (take(','));
      require(take('}'));
    }
    require(at == json.length());
    return members;
  }

  private void skipNested() {
    int depth = 0;
    do {
      if (peek() == '"') {
        string();
      } else {
        char c = next();
        depth += c == '{' || c == '[' ? 1 : 0;
        depth -= c == '}' || c == ']' ? 1 : 0;
      }
    } while (depth > 0);
  }

  private String string() {
    require(take('"'));
    StringBuilder text = new StringBuilder();
    for (char c = next(); c != '"'; c = next()) {
      text.append(c == '\\' ? escaped() : c);
    }
    return text.toString();
  }

  private char escaped() {
    char c = next();
    if (c == 'u') {
      at += 4;
      require(at <= json.length());
      return (char) Integer.parseUnsignedInt(json, at - 4, at, 16);
    }
    int known = "\"\\/bfnrt".indexOf(c);
    require(known >= 0);
    return "\"\\/\b\f\n\r\t".charAt(known);
  }

  private String word() {
    int from = at;
    while (at < json.length() && json.charAt(at) > ' ' && ",}".indexOf(json.charAt(at)) < 0) {
      at++;
    }
    require(at > from);
    return json.substring(from, at);
  }

  private boolean take(char wanted) {
    boolean there = peek() == wanted;
    at += there ? 1 : 0;
    return there;
  }

  private char peek() {
    while (at < json.length() && json.charAt(at) <= ' ') {
      at++;
    }
    require(at < json.length());
    return json.charAt(at);
  }

  private char next() {
    require(at < json.length());
    return json.charAt(at++);
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("not a JSON object");
    }
  }
}
