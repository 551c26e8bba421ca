package org.condorcod.classad;

import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.expr.Names;
import org.condorcod.internal.expr.Parser;
import org.condorcod.internal.expr.Source;

/** One {@code Name = value} line of an ad. Its value need not have been parsed yet. */
record Attribute(String name, String line) {
  static Attribute of(String name, String value) {
    if (!Names.isWord(name)) {
      throw new CodException(
          Reason.INVALID_AD,
          "'"
              + Source.excerpt(name)
              + "' cannot name an attribute. Use letters, digits and _, with no digit first.");
    }
    return new Attribute(name, name + " = " + value);
  }

  /** Daemons pass on whatever names they were given, so any printable name is taken. */
  static Attribute ofLine(String line) {
    String name = line.substring(0, Math.max(line.indexOf('='), 0)).trim();
    if (name.isEmpty() || hasControls(name)) {
      throw new CodException(
          Reason.INVALID_AD,
          "A line of an ad is not of the form Name = value: " + Source.excerpt(line));
    }
    return new Attribute(name, line);
  }

  String value() {
    return line.substring(line.indexOf('=') + 1).trim();
  }

  Expr expr() {
    return Expr.of(Parser.value(value()));
  }

  /** The line, with any raw line break escaped. In a file, one would start another attribute. */
  String singleLine() {
    if (!hasControls(line)) {
      return line;
    }
    try {
      return name + " = " + expr().asWholeValue();
    } catch (CodException unparsable) {
      return name + " = error";
    }
  }

  private static boolean hasControls(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' && text.charAt(i) != '\t') {
        return true;
      }
    }
    return false;
  }
}
