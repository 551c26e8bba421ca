package org.condorcod;

import java.util.Optional;
import org.condorcod.error.Detail;
import org.condorcod.internal.text.CommonAdvice;
import org.condorcod.internal.text.Secrets;

/**
 * One thing that {@link CodClient#diagnose} found. The texts are for people and hold no key, but
 * they may quote a daemon.
 *
 * @param found what was found
 * @param advice what to change; absent only if the level is {@code OK}
 */
public record Finding(Step step, Level level, String found, Optional<String> advice) {
  /** What was being checked. The steps come in this order. */
  public enum Step {
    /** Reading HTCondor's configuration. */
    CONFIGURATION,
    /** Finding the startd, and connecting to it. */
    ROUTE,
    /** Agreeing on a method and a cipher, and proving who we are. */
    AUTHENTICATION,
    /** The name by which the startd knows us. */
    IDENTITY,
    /** Whether that user may make and see COD claims. */
    AUTHORIZATION,
    /** What that version of the startd is known to get wrong, and what its settings mean. */
    KNOWN_FAULTS,
    /** Running a brief job. Only {@link CodClient#diagnoseWithJob} takes this step. */
    JOB
  }

  /** How much a finding matters. */
  public enum Level {
    /** Nothing needs to change. */
    OK,
    /** Claims work, but something is limited or risky. */
    WARNING,
    /** Some or all commands fail until this is fixed. */
    PROBLEM
  }

  /** Hides any key in the texts. */
  public Finding {
    found = Secrets.hide(found);
    advice = advice.map(Secrets::hide);
  }

  /** The case that a warning says later calls may fail with, if that case has a name. */
  public Optional<Detail> warnsOf() {
    return advice.filter(CommonAdvice.NAME_THE_STARTD::equals).map(same -> Detail.AMBIGUOUS_STARTD);
  }
}
