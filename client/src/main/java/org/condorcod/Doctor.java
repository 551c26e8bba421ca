package org.condorcod;

import static org.condorcod.Finding.Step.AUTHENTICATION;
import static org.condorcod.Finding.Step.AUTHORIZATION;
import static org.condorcod.Finding.Step.CONFIGURATION;
import static org.condorcod.Finding.Step.IDENTITY;
import static org.condorcod.Finding.Step.ROUTE;
import static org.condorcod.Finding.ok;
import static org.condorcod.Finding.problem;
import static org.condorcod.Finding.warning;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.security.Peer;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Deadline;
import org.condorcod.internal.wire.Routes;

/** Goes through all that a claim needs, by doing it, and stops at the first thing that fails. */
final class Doctor {
  /** Frees the trial claim if this process dies, or the startd goes out of reach, meanwhile. */
  private static final Duration LEASE = Duration.ofSeconds(30);

  private final Context context;
  private final ClaimRequest request;
  private final Deadline deadline;
  private final List<Finding> findings = new ArrayList<>();
  private Finding.Step step = CONFIGURATION;
  private String user = "";

  Doctor(Context context, Target target) {
    this.context = context;
    this.request = ClaimRequest.on(target).withLease(LEASE);
    this.deadline = context.deadline();
  }

  List<Finding> examine() {
    try {
      checkConfiguration();
      step = ROUTE;
      Located where = locate();
      checkIdentity(authenticate(where.address()));
      step = AUTHORIZATION;
      ClassAd slot = tryClaim(where);
      List<ClaimInfo> claims = Lister.claimsOf(context.startd(where.address()), where, deadline);
      findings.addAll(new KnownFaults(slot, claims, context.signalJobs()).findings());
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      Finding.Step failed = e.reason() == Reason.INVALID_CONFIG ? CONFIGURATION : step;
      findings.removeIf(finding -> finding.step().compareTo(failed) > 0);
      findings.add(problem(failed, e.getMessage(), Remedies.of(e, failed, user)));
    }
    return List.copyOf(findings);
  }

  private void checkConfiguration() {
    Config config = context.config();
    String files = config.files().stream().map(Path::toString).collect(Collectors.joining(", "));
    String read = files.isEmpty() ? "No file was read; none is needed." : "Read " + files + ".";
    String pool =
        config
            .get("COLLECTOR_HOST")
            .map(hosts -> " The pool is " + hosts + ".")
            .orElse(" No pool is configured.");
    findings.add(ok(CONFIGURATION, read + pool));
    for (String passedOver : config.warnings()) {
      findings.add(
          warning(
              CONFIGURATION,
              passedOver,
              "Compare with `condor_config_val -summary`. A setting that is missing or wrong here"
                  + " can be given as the variable _CONDOR_<NAME>."));
    }
  }

  /** The startd that a request would go to. */
  private Located locate() {
    List<Located> startds = SlotRanking.startdsFor(context, request, 1, deadline);
    String among = startds.size() == 1 ? "" : ", the first of " + startds.size() + " startds";
    findings.add(ok(ROUTE, "Found " + startds.get(0).address() + among + "."));
    return startds.get(0);
  }

  private Peer authenticate(DaemonAddress startd) {
    try {
      Peer peer = context.connector().identifyAfresh(startd, Command.CA_AUTH_CMD, deadline);
      reached(startd);
      checkProtection(peer);
      return peer;
    } catch (CodException e) {
      if (e.reason() == Reason.AUTHENTICATION_FAILED || e.reason() == Reason.SECURITY_MISMATCH) {
        reached(startd);
        step = AUTHENTICATION;
      } else if (e.reason() == Reason.NOT_AUTHORIZED) {
        reached(startd);
        findings.add(ok(AUTHENTICATION, "The startd accepted our credentials."));
        step = AUTHORIZATION;
      }
      throw e;
    }
  }

  private void reached(DaemonAddress startd) {
    Routes routes = new Routes(context.config());
    String how =
        routes.direct(startd).isEmpty()
            ? "through a broker (CCB), which had it connect back to this machine"
            : routes.sharesPrivateNetwork(startd)
                ? "on the private network " + startd.privateNetwork().orElse("")
                : "directly";
    String port = startd.sharedPortId().isPresent() ? ", behind a shared port." : ".";
    findings.add(ok(ROUTE, "Reached it " + how + port));
  }

  private void checkProtection(Peer peer) {
    String found =
        "Authenticated by "
            + (peer.method().isEmpty() ? "no method" : peer.method())
            + (peer.encrypted() ? "; encrypted with " + peer.cipher() : "; not encrypted")
            + (peer.integrity() ? ", with" : ", without")
            + " integrity checks.";
    List<String> advice = new ArrayList<>();
    if (peer.method().equals("CLAIMTOBE")) {
      advice.add("CLAIMTOBE proves nothing: have the startd ask for FS, IDTOKENS or SSL instead.");
    }
    if (!peer.encrypted() || !peer.integrity() || !peer.cipher().equals("AES")) {
      advice.add(
          "Jobs and claim ids deserve AES: on both sides, add `use security : strong` and put AES"
              + " first in SEC_DEFAULT_CRYPTO_METHODS (HTCondor 9.0 or later).");
    }
    findings.add(
        advice.isEmpty()
            ? ok(AUTHENTICATION, found)
            : warning(AUTHENTICATION, found, String.join(" ", advice)));
  }

  private void checkIdentity(Peer peer) {
    user = peer.user();
    String found = "The startd knows you as " + user + ".";
    if (user.isEmpty()) {
      findings.add(
          warning(
              IDENTITY,
              "The startd did not say who it takes you for.",
              "Its StartLog tells, with STARTD_DEBUG = D_SECURITY."));
    } else if (user.endsWith("@unmapped") || user.endsWith("@unmappeduser")) {
      findings.add(warning(IDENTITY, found + " That is no user of its own.", Remedies.UNMAPPED));
    } else if (List.of("root", "condor").contains(Sighting.withoutDomain(user))) {
      findings.add(
          warning(
              IDENTITY,
              found + " Jobs run as the claim's owner, and that is not an ordinary account.",
              "Run as an ordinary user, or authenticate with such a user's token."));
    } else {
      findings.add(ok(IDENTITY, found));
    }
  }

  /** VALID_COD_USERS is checked by a request alone. Returns the slot's ad. */
  private ClassAd tryClaim(Located where) {
    ClassAd slot;
    try (Claim claim = new Requester(context, request, deadline).at(where, deadline)) {
      slot = claim.grant().orElseThrow();
    }
    String name = slot.string("Name").orElse("a slot");
    findings.add(ok(AUTHORIZATION, "Requested a claim on " + name + ", and released it."));
    return slot;
  }
}
