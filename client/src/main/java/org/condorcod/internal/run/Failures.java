package org.condorcod.internal.run;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;

/** How the failures of a run are judged and reported. */
final class Failures {
  private Failures() {}

  /** Whether a failure to reach a job may be over when we try again. */
  static boolean mayPass(CodException failure) {
    return switch (failure.reason()) {
      case CONNECTION_LOST, TIMEOUT, UNREACHABLE, DAEMON_NOT_FOUND, OUTCOME_UNKNOWN, REFUSED ->
          true;
      default -> false;
    };
  }

  static CodException killed() {
    return new CodException(
        Reason.OUTCOME_UNKNOWN, "The job was killed from outside, so its status is unknown.");
  }

  static CodException timeLimit() {
    return new CodException(Reason.TIMEOUT, "The program reached its time limit, and was ended.")
        .withDetail(Detail.TIME_LIMIT);
  }

  static CodException of(Throwable failure) {
    return failure instanceof CodException known
        ? known
        : new CodException(
            Reason.CANCELLED, "The job was ended after an unexpected " + failure, failure);
  }

  /** The first failure, with the messages and the claims of the others. */
  static CodException joined(List<CodException> failures) {
    CodException all = failures.get(0);
    Set<String> left = new LinkedHashSet<>();
    for (CodException failure : failures) {
      left.addAll(failure.claimsLeft());
      all =
          all.getMessage().contains(failure.getMessage())
              ? all
              : all.withNote(failure.getMessage());
    }
    return all.withClaimsLeft(List.copyOf(left));
  }
}
