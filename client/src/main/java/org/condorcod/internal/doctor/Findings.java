package org.condorcod.internal.doctor;

import java.util.Optional;
import org.condorcod.Finding;

/** Makes a finding of each level. */
final class Findings {
  private Findings() {}

  static Finding ok(Finding.Step step, String found) {
    return new Finding(step, Finding.Level.OK, found, Optional.empty());
  }

  static Finding warning(Finding.Step step, String found, String advice) {
    return new Finding(step, Finding.Level.WARNING, found, Optional.of(advice));
  }

  static Finding problem(Finding.Step step, String found, String advice) {
    return new Finding(step, Finding.Level.PROBLEM, found, Optional.of(advice));
  }
}
