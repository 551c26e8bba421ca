package org.condorcod.internal.expr;

import java.util.Locale;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** A cursor over an expression's text, which is always at the start of a token. */
final class Lexer {
  private static final String TYPOGRAPHIC_QUOTES = "“”„‘’«»";

  private final Source source;
  private final String text;
  private int offset;

  Lexer(Source source) {
    this.source = source;
    this.text = source.text();
    moveTo(0);
  }

  boolean atEnd() {
    return offset == text.length();
  }

  /** The first character of the next token, or 0 at the end. */
  char peek() {
    return charAt(offset);
  }

  boolean accept(char symbol) {
    boolean found = peek() == symbol;
    if (found) {
      moveTo(offset + 1);
    }
    return found;
  }

  void expect(char symbol) {
    if (!accept(symbol)) {
      throw unexpected("'" + symbol + "'");
    }
  }

  @Nullable Operator peekOperator() {
    if (!Names.isWordPart(peek())) {
      return Operator.at(text, offset);
    }
    return atWord("is") ? Operator.IS : atWord("isnt") ? Operator.IS_NOT : null;
  }

  private boolean atWord(String word) {
    return text.regionMatches(true, offset, word, 0, word.length())
        && !Names.isWordPart(charAt(offset + word.length()));
  }

  void skip(Operator operator) {
    moveTo(Names.isWordPart(peek()) ? wordEnd(offset) : offset + operator.symbol.length());
  }

  boolean atName() {
    return peek() == '\'' || (Names.isWordPart(peek()) && !Names.isDigit(peek()));
  }

  /** Reads a word, or a name in single quotes. */
  String name() {
    if (!atName()) {
      throw unexpected("an attribute's name");
    }
    StringBuilder name = new StringBuilder();
    int end = wordEnd(offset);
    name.append(text, offset, end);
    if (peek() == '\'') {
      end = StringLiterals.read(source, offset, name);
      if (name.isEmpty() || !name.chars().allMatch(c -> c >= ' ' && c != '\'' && c != '\\')) {
        throw invalid("single quotes enclose an attribute's name. Put text in double quotes.");
      }
    }
    moveTo(end);
    return name.toString();
  }

  /** Reads a string. In the bracket syntax, adjacent strings are one. */
  String string() {
    StringBuilder value = new StringBuilder();
    do {
      moveTo(StringLiterals.read(source, offset, value));
    } while (source.bracketSyntax() && peek() == '"');
    return value.toString();
  }

  boolean atNumber() {
    int i = peek() == '-' ? offset + 1 : offset;
    return Names.isDigit(charAt(charAt(i) == '.' ? i + 1 : i));
  }

  /** Reads a number with its minus sign, so that the smallest integer can be read. */
  Value number() {
    int digits = peek() == '-' ? offset + 1 : offset;
    int integerEnd = digitsEnd(digits);
    int end = integerEnd;
    if (charAt(end) == '.' && Names.isDigit(charAt(end + 1))) {
      end = digitsEnd(end + 1);
    }
    if (charAt(end) == 'e' || charAt(end) == 'E') {
      int exponent = charAt(end + 1) == '+' || charAt(end + 1) == '-' ? end + 2 : end + 1;
      end = Names.isDigit(charAt(exponent)) ? digitsEnd(exponent) : end;
    }
    boolean leadingZero = end == integerEnd && charAt(digits) == '0' && end > digits + 1;
    if (leadingZero || Names.isWordPart(charAt(end)) || charAt(end) == '.') {
      throw invalid(
          "a number is malformed. Write it in decimal with no unit or leading zero, or put text"
              + " in double quotes.");
    }
    String number = text.substring(offset, end);
    try {
      Value value =
          end == integerEnd
              ? new Value.Int(Long.parseLong(number))
              : new Value.Real(Double.parseDouble(number));
      moveTo(end);
      return value;
    } catch (NumberFormatException e) {
      throw invalid("an integer does not fit in 64 bits. Write it as a real or as a string.");
    }
  }

  CodException unexpected(String wanted) {
    String expected = "expected " + wanted + ", but ";
    if (atEnd()) {
      return invalid(expected + "nothing follows. Complete it.");
    }
    int c = text.codePointAt(offset);
    if (TYPOGRAPHIC_QUOTES.indexOf(c) >= 0) {
      return invalid("it has typographic quotes, as word processors write. Use plain \" instead.");
    }
    String found =
        c > ' ' && c < 0x7f ? "'" + (char) c + "'" : String.format(Locale.ROOT, "U+%04X", c);
    String advice =
        c == '='
            ? "Compare with ==, and give each attribute its own line or end it with ';' in brackets."
            : "Text belongs in double quotes, with \\\" for a quote inside it.";
    return invalid(expected + "found " + found + ". " + advice);
  }

  CodException invalid(String cause) {
    return source.invalid(offset, cause);
  }

  CodException overLimit(int limit, String what) {
    return source.failure(
        Reason.LIMIT_EXCEEDED,
        offset,
        "it is over the limit of " + limit + " " + what + ". Make it smaller.");
  }

  /** Moves to that offset, and skips spaces and comments. */
  private void moveTo(int start) {
    offset = start;
    while (!atEnd()) {
      boolean hashComment = peek() == '#' && (offset == 0 || isSpace(charAt(offset - 1)));
      if (isSpace(peek())) {
        offset++;
      } else if (hashComment || text.startsWith("//", offset)) {
        int end = text.indexOf('\n', offset);
        offset = end < 0 ? text.length() : end;
      } else if (text.startsWith("/*", offset)) {
        int end = text.indexOf("*/", offset + 2);
        if (end < 0) {
          throw invalid("a comment is not closed. End it with */.");
        }
        offset = end + 2;
      } else {
        return;
      }
    }
  }

  /** Pasted text may have non-breaking and zero-width spaces, and marks of writing direction. */
  static boolean isSpace(char c) {
    return c < 0x80
        ? c == ' ' || (c >= '\t' && c <= '\r')
        : Character.isSpaceChar(c) || Character.getType(c) == Character.FORMAT;
  }

  private char charAt(int i) {
    return i < text.length() ? text.charAt(i) : 0;
  }

  private int wordEnd(int start) {
    int i = start;
    while (Names.isWordPart(charAt(i))) {
      i++;
    }
    return i;
  }

  private int digitsEnd(int start) {
    int i = start;
    while (Names.isDigit(charAt(i))) {
      i++;
    }
    return i;
  }
}
