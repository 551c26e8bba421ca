package org.condorcod.internal.startd;

import java.util.Optional;
import org.condorcod.id.DaemonAddress;

/**
 * Where to look for slots or claims.
 *
 * @param text the address or the name; empty for the other kinds
 * @param collectors the collectors to ask instead of the configured ones
 */
public record TargetSpec(Kind kind, String text, Optional<String> collectors) {
  /** How the target names its startds. */
  public enum Kind {
    LOCAL,
    NEAREST,
    ADDRESS,
    NAME,
    POOL
  }

  public static TargetSpec of(Kind kind, String text) {
    return new TargetSpec(kind, text, Optional.empty());
  }

  public static TargetSpec at(DaemonAddress address) {
    return of(Kind.ADDRESS, address.toString());
  }

  public boolean isPool() {
    return kind == Kind.POOL;
  }

  @Override
  public String toString() {
    String pool = collectors.map("pool "::concat).orElse("the configured pool");
    return switch (kind) {
      case LOCAL -> "the local startd";
      case NEAREST -> "the local startd or " + pool;
      case ADDRESS, NAME -> "startd " + text;
      case POOL -> pool;
    };
  }
}
