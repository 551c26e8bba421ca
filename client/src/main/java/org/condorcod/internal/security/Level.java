package org.condorcod.internal.security;

import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** How much one side wants authentication, encryption or integrity; least first. */
enum Level {
  NEVER,
  OPTIONAL,
  PREFERRED,
  REQUIRED;

  /** HTCondor looks at the first letter alone, and takes booleans too (condor_secman.cpp). */
  static Level parse(String setting, String value) {
    return switch (Character.toUpperCase(value.charAt(0))) {
      case 'R', 'Y', 'T' -> REQUIRED;
      case 'P' -> PREFERRED;
      case 'O' -> OPTIONAL;
      case 'N', 'F' -> NEVER;
      default ->
          throw new CodException(
              Reason.INVALID_CONFIG,
              setting + " is " + value + ". Set it to REQUIRED, PREFERRED, OPTIONAL or NEVER.");
    };
  }

  Level atLeast(Level other) {
    return compareTo(other) < 0 ? other : this;
  }
}
