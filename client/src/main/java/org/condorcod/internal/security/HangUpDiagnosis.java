package org.condorcod.internal.security;

import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Failures;
import org.condorcod.internal.wire.SharedPort;

/**
 * Finds out why a daemon hung up on an offer. It sends no reply if the policies conflict or if it
 * does not serve the command, and nor does a shared port that has no such daemon. We tell these
 * cases apart by sending more and more lenient offers. None of them runs a command.
 */
final class HangUpDiagnosis {
  private static final Log LOG = Log.of(HangUpDiagnosis.class);

  private final Policy policy;
  private final Route route;
  private final DaemonAddress to;
  private final Deadline deadline;

  HangUpDiagnosis(Policy policy, Route route, DaemonAddress to, Deadline deadline) {
    this.policy = policy;
    this.route = route;
    this.to = to;
    this.deadline = deadline;
  }

  /** The cause, or {@code symptom} if none is found. */
  CodException explain(Offer refused, CodException symptom) {
    LOG.debug(() -> "Asking " + to + " again, to learn why it refused the offer");
    try {
      Offer lenient = refused.lenient();
      Optional<Answer> answer = ask(to, lenient);
      if (answer.isPresent()) {
        answer.get().check(refused, policy, to);
        // An answer with AES has everything on, and so hides which level conflicted.
        if (refused.equals(lenient) || ask(to, refused).isPresent()) {
          return symptom;
        }
        if (!refused.command().isForStarter() || ask(to, lenient).isPresent()) {
          return policy.conflict(to);
        }
      }
      if (refused.command().isForStarter()) {
        return new CodException(
            Reason.DAEMON_NOT_FOUND,
            "No starter answers at " + to + ". Its job has ended or has not started yet.");
      }
      Offer harmless = lenient.with(Command.DC_NOP_READ);
      if (ask(to, harmless).isPresent()) {
        // The daemon may also have started just now.
        return ask(to, lenient).isPresent() ? symptom : notServed(to, refused.command());
      }
      return ask(to.withSharedPortId(SharedPort.SELF), harmless).isPresent()
          ? to.sharedPortId().map(this::gone).orElseGet(this::noDefaultDaemon)
          : symptom;
    } catch (CodException e) {
      return e.reason() == Reason.SECURITY_MISMATCH || e.reason() == Reason.CANCELLED ? e : symptom;
    }
  }

  /** Empty if the daemon hangs up on this too. */
  private Optional<Answer> ask(DaemonAddress daemon, Offer offer) {
    try (Channel channel = route.open(daemon, deadline)) {
      try {
        return Optional.of(
            new Negotiation(policy, daemon, channel, offer).propose(HandshakeMode.CHECK));
      } catch (CodException e) {
        if (channel.isSilentHangUp(e)) {
          return Optional.empty();
        }
        throw e;
      }
    }
  }

  static CodException notServed(DaemonAddress to, Command command) {
    return new CodException(
        Reason.DAEMON_NOT_FOUND,
        "The daemon at "
            + Failures.name(to)
            + " does not serve "
            + command
            + ", so it is not the one that we want."
            + (to.sharedPortId().isEmpty()
                ? " An address with no sock= reaches a shared port's default daemon, usually the"
                    + " collector."
                : "")
            + " Give the startd's full address, or its name and pool.");
  }

  private CodException noDefaultDaemon() {
    return new CodException(
        Reason.DAEMON_NOT_FOUND,
        to
            + " is a shared port, and the address has no sock= to say which daemon behind it is meant.");
  }

  private CodException gone(String id) {
    return new CodException(
        Reason.DAEMON_NOT_FOUND,
        "The daemon that sock="
            + id
            + " names is gone: the shared port at "
            + Failures.name(to)
            + " answers, but has no such daemon behind it. It has stopped, or has come back under"
            + " another name; look up its current address with condor_status.");
  }
}
