package org.condorcod.classad;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.expr.ChainBalancer;
import org.condorcod.internal.expr.DaemonLoadCheck;
import org.condorcod.internal.expr.Literals;
import org.condorcod.internal.expr.Names;
import org.condorcod.internal.expr.Node;
import org.condorcod.internal.expr.Parser;
import org.condorcod.internal.expr.StringLiterals;
import org.condorcod.internal.expr.Value;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.Secrets;
import org.condorcod.internal.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * Named expressions, with which HTCondor describes a slot or a job. An ad is immutable and keeps
 * its attributes in order. Names ignore case, and of two attributes with one name the later wins.
 *
 * <p>Malformed input fails with a {@link CodException} whose reason is INVALID_AD, or
 * LIMIT_EXCEEDED if it is too large.
 */
public final class ClassAd {
  private final Map<String, Attribute> attributes;

  private ClassAd(Map<String, Attribute> attributes) {
    this.attributes = attributes;
  }

  /**
   * Parses an ad in either syntax: one {@code Name = value} a line, where a backslash is literal
   * unless it comes before a quote; or {@code [Name = value; ...]}, where strings have C's escapes.
   * Comments, blank lines and the banners of HTCondor's tools are skipped. Any other line that
   * cannot be parsed is an error that gives its number. So is the start of a second job's ad.
   */
  public static ClassAd parse(String text) {
    return parse(text, "the ad");
  }

  /** As {@link #parse(String)}, for text that messages call {@code source}. */
  public static ClassAd parse(String text, String source) {
    Builder builder = builder();
    Parser.ad(text, source, (name, value) -> builder.setChecked(name, value));
    return builder.build();
  }

  /** Parses a file in any of the usual encodings. Fails with FILE_ERROR if it cannot be read. */
  public static ClassAd read(Path file) {
    return parse(TextFile.read(file, Limits.AD_BYTES), file.toString());
  }

  /** Parses the rest of a stream, and leaves it open. Messages call it {@code source}. */
  public static ClassAd read(InputStream in, String source) {
    return parse(TextFile.read(in, source, Limits.AD_BYTES), source);
  }

  /** An ad of lines as a daemon sends them. A value is not parsed until it is read. */
  public static ClassAd ofLines(List<String> lines) {
    Builder builder = builder();
    for (String line : lines) {
      builder.put(Attribute.ofLine(line));
    }
    return new ClassAd(builder.attributes);
  }

  /** A builder with no attributes. */
  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts with this ad's attributes. */
  public Builder toBuilder() {
    return builder().setAll(this);
  }

  /**
   * One {@code Name = value} for each attribute, as on the wire and in a file. None holds a line
   * break. Unlike {@link #toString()}, this reveals the keys of claims.
   */
  public List<String> lines() {
    List<String> lines = new ArrayList<>(attributes.size());
    for (Attribute attribute : attributes.values()) {
      lines.add(attribute.singleLine());
    }
    return Collections.unmodifiableList(lines);
  }

  /** The names of the attributes, in order and with their original case. */
  public List<String> names() {
    List<String> names = new ArrayList<>(attributes.size());
    for (Attribute attribute : attributes.values()) {
      names.add(attribute.name());
    }
    return Collections.unmodifiableList(names);
  }

  /** Whether there is an attribute of that name. */
  public boolean has(String name) {
    return attributes.containsKey(Names.key(name));
  }

  /** The attribute's expression. Fails if it came from {@link #ofLines} and is malformed. */
  public Optional<Expr> expr(String name) {
    Attribute attribute = attributes.get(Names.key(name));
    return attribute == null ? Optional.empty() : Optional.of(attribute.expr());
  }

  /** The attribute's value, if it is a string constant. Nothing is evaluated. */
  public Optional<String> string(String name) {
    return constant(name) instanceof Value.Text text ? Optional.of(text.value()) : Optional.empty();
  }

  /** The attribute's value, if it is an integer constant. */
  public OptionalLong integer(String name) {
    return constant(name) instanceof Value.Int integer
        ? OptionalLong.of(integer.value())
        : OptionalLong.empty();
  }

  /** The attribute's value, if it is {@code true} or {@code false}. */
  public Optional<Boolean> bool(String name) {
    return constant(name) instanceof Value.Bool bool ? Optional.of(bool.value()) : Optional.empty();
  }

  private Value constant(String name) {
    Attribute attribute = attributes.get(Names.key(name));
    return attribute == null ? Value.Absent.UNDEFINED : Literals.valueOf(attribute.value());
  }

  /** The ad, one attribute a line, with keys hidden. */
  @Override
  public String toString() {
    return Secrets.hide(String.join("\n", lines()));
  }

  /** Ads are equal if the same names have the same text, in whatever order. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClassAd ad && values().equals(ad.values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  private Map<String, String> values() {
    Map<String, String> values = new HashMap<>();
    attributes.forEach((key, attribute) -> values.put(key, attribute.value()));
    return values;
  }

  /**
   * Collects attributes, on one thread. A name is letters, digits and underscores, with no digit
   * first. Setting a name again replaces its value and keeps its place.
   */
  public static final class Builder {
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();

    private Builder() {}

    /** Sets a string, which arrives unchanged; see {@link Expr#of(String)}. */
    public Builder set(String name, String value) {
      return put(Attribute.of(name, StringLiterals.writeLast(value)));
    }

    /** Sets an integer. */
    public Builder set(String name, long value) {
      return set(name, Expr.of(value));
    }

    /** Sets a real number. */
    public Builder set(String name, double value) {
      return set(name, Expr.of(value));
    }

    /** Sets true or false. */
    public Builder set(String name, boolean value) {
      return set(name, Expr.of(value));
    }

    /**
     * Sets an expression. A chain of more than 64 operands of {@code ||} or {@code &&} gets
     * parentheses, which keep its meaning and let a daemon evaluate it. An expression that could
     * still crash a daemon fails with LIMIT_EXCEEDED.
     */
    public Builder set(String name, Expr value) {
      return value.isConstant()
          ? put(Attribute.of(name, value.asWholeValue()))
          : setChecked(name, Parser.value(value.toString()));
    }

    /** Every expression in a request, a job or a query passes through here. */
    private Builder setChecked(String name, Node value) {
      Node balanced = ChainBalancer.balance(value);
      if (!(balanced instanceof Node.Literal)) {
        DaemonLoadCheck.check(List.of(new Node.Attribute(name, balanced)));
      }
      return put(Attribute.of(name, Expr.of(balanced).asWholeValue()));
    }

    /** Sets every attribute of that ad. */
    public Builder setAll(ClassAd ad) {
      for (Attribute attribute : ad.attributes.values()) {
        put(attribute);
      }
      return this;
    }

    /** Removes the attribute, if there is one. */
    public Builder remove(String name) {
      attributes.remove(Names.key(name));
      return this;
    }

    /** The ad so far. The builder may be used further. */
    public ClassAd build() {
      return new ClassAd(new LinkedHashMap<>(attributes));
    }

    private Builder put(Attribute attribute) {
      String key = Names.key(attribute.name());
      if (attributes.size() == Limits.AD_ATTRIBUTES && !attributes.containsKey(key)) {
        throw new CodException(
            Reason.LIMIT_EXCEEDED,
            "An ad is over the limit of " + Limits.AD_ATTRIBUTES + " attributes. Send fewer.");
      }
      attributes.put(key, attribute);
      return this;
    }
  }
}
