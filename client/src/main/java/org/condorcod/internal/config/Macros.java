package org.condorcod.internal.config;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Expands {@code $(NAME)}, {@code $(NAME:default)} and {@code $FUNCTION(…)} (config.cpp). One
 * instance serves one load or one look-up, on one thread, and bounds the work done for it.
 */
final class Macros {
  /** If a default has any other punctuation, HTCondor treats the whole macro as plain text. */
  private static final String DEFAULT_PUNCTUATION = "$ ,\\:";

  private final Settings settings;
  private final List<String> expanding = new ArrayList<>();
  private String place = "The configuration";
  private int depth;
  private long work;

  Macros(Settings settings) {
    this.settings = settings;
  }

  /** Whether that is a possible name of a setting. */
  static boolean isName(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!isNameCharacter(text.charAt(i))) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  /** Names the line that is being read, for messages. */
  void at(String place) {
    this.place = place;
  }

  /** The setting's value, unexpanded; null if it is not defined. */
  @Nullable String text(String name) {
    return settings.text(name, this);
  }

  /** The setting's value, expanded and trimmed; "" if it is not defined. */
  String value(String name) {
    return Values.trim(expandSetting(name));
  }

  @Nullable String environment(String name) {
    return settings.environment().get(name);
  }

  String expand(String text) {
    return text.indexOf('$') < 0 ? text : substitute(text, null);
  }

  /** Puts a setting's present text in place of references to it, so that it can be added to. */
  String expandSelf(String name, String text) {
    return text.indexOf('$') < 0 ? text : substitute(text, Settings.key(name));
  }

  /** Counts characters handled, against {@link Limits#CONFIG_WORK}. */
  void spend(int characters) {
    work += characters;
    if (work > Limits.CONFIG_WORK) {
      throw tooMuch("takes more than " + Limits.CONFIG_WORK + " characters to read and expand");
    }
  }

  CodException invalid(String problem) {
    return new CodException(Reason.INVALID_CONFIG, subject() + ": " + problem);
  }

  CodException tooMuch(String problem) {
    return new CodException(
        Reason.LIMIT_EXCEEDED,
        subject() + ": it " + problem + ", which is the limit. Simplify the configuration.");
  }

  private String subject() {
    return expanding.isEmpty() ? place : settings.describe(expanding.get(0));
  }

  private String expandSetting(String name) {
    String key = Settings.key(name);
    if (expanding.contains(key)) {
      String circle = String.join(" -> ", expanding) + " -> " + key;
      throw invalid(
          "its macros refer to each other in a circle (" + circle + "). Break the circle.");
    }
    expanding.add(key);
    try {
      String text = text(key);
      return text == null ? "" : expand(text);
    } finally {
      expanding.remove(expanding.size() - 1);
    }
  }

  /** Replaces every macro; or, given {@code self}, just the references to that setting. */
  private String substitute(String text, @Nullable String self) {
    try {
      if (++depth > Limits.CONFIG_MACRO_DEPTH) {
        throw tooMuch("nests macros more than " + Limits.CONFIG_MACRO_DEPTH + " deep");
      }
      StringBuilder out = new StringBuilder();
      int copied = 0;
      for (int dollar = text.indexOf('$'); dollar >= 0; ) {
        int open = endOfPrefix(text, dollar);
        int close = closingBracket(text, open);
        String replacement =
            close < 0
                ? null
                : replace(text.substring(dollar + 1, open), text.substring(open + 1, close), self);
        if (replacement != null) {
          append(out, text.substring(copied, dollar) + replacement);
          copied = close + 1;
        }
        dollar = text.indexOf('$', Math.max(copied, open));
      }
      return append(out, text.substring(copied)).toString();
    } finally {
      depth--;
    }
  }

  /** What a macro stands for; null if it is to stay as it is. */
  private @Nullable String replace(String function, String body, @Nullable String self) {
    if (!function.isEmpty()) {
      return self == null ? new MacroFunctions(this).call(function, body) : null;
    }
    int colon = outermostColon(body);
    String name = colon < 0 ? body : body.substring(0, colon);
    String fallback = colon < 0 ? "" : body.substring(colon + 1);
    if (!isDefault(fallback)) {
      return null;
    }
    if (self != null) {
      String key = Settings.key(name);
      if (!key.equals(self) && !key.equals(Settings.unprefixed(self))) {
        return null;
      }
      String text = text(key);
      return text == null || text.isEmpty() ? expandSelf(self, fallback) : text;
    }
    name = expand(name);
    if (!isName(name)) {
      return null;
    }
    if (name.equalsIgnoreCase("DOLLAR")) {
      return "$";
    }
    return colon >= 0 && !isDefined(name) ? expand(fallback) : expandSetting(name);
  }

  /** Whether the setting has any text, even one that expands to nothing. */
  boolean isDefined(String name) {
    expanding.add(Settings.key(name));
    try {
      String text = text(name);
      return text != null && !text.isEmpty();
    } finally {
      expanding.remove(expanding.size() - 1);
    }
  }

  private StringBuilder append(StringBuilder out, String text) {
    spend(text.length() + depth);
    if (out.length() + text.length() > Limits.CONFIG_VALUE_CHARS) {
      throw tooMuch("expands to more than " + Limits.CONFIG_VALUE_CHARS + " characters");
    }
    return out.append(text);
  }

  /** Skips a function's name, or the second dollar of {@code $$(…)}, which is not for us. */
  private static int endOfPrefix(String text, int dollar) {
    int at = text.startsWith("$$", dollar) ? dollar + 2 : dollar + 1;
    while (at < text.length() && isNameCharacter(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private int closingBracket(String text, int open) {
    int level = 0;
    int at = open;
    for (; at < text.length() && (level > 0 || (at == open && text.charAt(at) == '(')); at++) {
      level += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
    }
    spend(at - open);
    return level == 0 && at > open ? at - 1 : -1;
  }

  private static int outermostColon(String body) {
    int level = 0;
    for (int i = 0; i < body.length(); i++) {
      char c = body.charAt(i);
      level += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == ':' && level == 0) {
        return i;
      }
    }
    return -1;
  }

  private static boolean isDefault(String text) {
    int level = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      level += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (level == 0 && c != ')' && !isNameCharacter(c) && DEFAULT_PUNCTUATION.indexOf(c) < 0) {
        return false;
      }
    }
    return true;
  }

  private static boolean isNameCharacter(char c) {
    return c < 128 && (Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '/');
  }
}
