package org.condorcod.id;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds claim ids inside a sentence, such as a line of a daemon's log. */
final class IdsInText {
  // A quoted value in an ad is left out: it may be another claim on the same slot. No repetition
  // can run over a '<', so time is linear.
  private static final Pattern ID =
      Pattern.compile(
          "(?<!=\\s?\")<[^<>\\s]*+>#\\d++#\\d++"
              + "(#(?:\\[[^\\]<]*+\\])?+(?:\\.\\.\\.|\\w++))?+(?![#\\w])");

  private IdsInText() {}

  /** The text of each id, in order. */
  static List<String> find(String text) {
    List<String> ids = new ArrayList<>();
    for (Matcher id = ID.matcher(text); id.find(); ) {
      String rest = id.start() == 0 ? text.substring(id.end()).stripLeading() : "";
      if (!rest.isEmpty() && "().".indexOf(rest.charAt(0)) < 0) {
        return List.of(); // not a sentence: the rest may be a part of the key
      }
      // A log names a claim's security session by the id without its last part.
      ids.add(id.group(1) == null ? id.group() + "#..." : id.group());
    }
    return ids;
  }
}
