package org.condorcod.internal.doctor;

import static org.condorcod.Finding.Step.AUTHENTICATION;
import static org.condorcod.Finding.Step.AUTHORIZATION;
import static org.condorcod.Finding.Step.CONFIGURATION;
import static org.condorcod.Finding.Step.IDENTITY;
import static org.condorcod.Finding.Step.ROUTE;
import static org.condorcod.internal.doctor.Findings.ok;
import static org.condorcod.internal.doctor.Findings.problem;
import static org.condorcod.internal.doctor.Findings.warning;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.condorcod.ClaimRequest;
import org.condorcod.Finding;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.Claims;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.control.JobControlCheck;
import org.condorcod.internal.locate.Located;
import org.condorcod.internal.pool.ClaimLister;
import org.condorcod.internal.pool.ClaimRequester;
import org.condorcod.internal.pool.SlotFinder;
import org.condorcod.internal.run.ProgramRunner;
import org.condorcod.internal.security.Peer;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.Grant;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.internal.startd.StartdSettings;
import org.condorcod.internal.text.UserNames;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Routes;

/** Tries each thing that a claim needs, and stops at the first thing that fails. */
public final class Doctor {
  /** Frees the trial claim if this process dies, or the startd goes out of reach, meanwhile. */
  private static final Duration LEASE = Duration.ofSeconds(30);

  private final Config config;
  private final StartdDirectory startds;
  private final ClaimRequester requester;
  private final Claims claims;
  private final ProgramRunner runner;
  private final CallSettings settings;
  private final ClaimRequest request;
  private final Deadline deadline;
  private final List<Finding> findings = new ArrayList<>();
  private Finding.Step step = CONFIGURATION;
  private String user = "";

  public Doctor(
      Config config,
      StartdDirectory startds,
      ClaimRequester requester,
      Claims claims,
      ProgramRunner runner,
      CallSettings settings,
      Target target) {
    this.config = config;
    this.startds = startds;
    this.requester = requester;
    this.claims = claims;
    this.runner = runner;
    this.settings = settings;
    this.request = ClaimRequest.on(target).withLease(LEASE);
    this.deadline = settings.deadline();
  }

  public List<Finding> examine(boolean withJob) {
    try {
      checkConfiguration();
      step = ROUTE;
      Located where = locate();
      checkIdentity(authenticate(where.address()));
      step = AUTHORIZATION;
      Grant trial = tryClaim(where);
      ClassAd slot = trial.toAd();
      StartdClient startd = startds.client(where.address());
      List<ClaimSnapshot> listed = ClaimLister.claimsOf(startd, where, deadline);
      step = Finding.Step.KNOWN_FAULTS;
      findings.addAll(new KnownFaults(slot, listed, settings.signalJobs()).findings());
      StartdSettings site = startds.settings(startd, trial.id(), slot, deadline);
      findings.addAll(new SiteSettings(site, slot).findings());
      if (withJob) {
        step = Finding.Step.JOB;
        try (ClaimHandle claim =
            claims.granted(
                requester.requestFrom(where, request, false, settings.deadline()), settings)) {
          boolean hasWatchdog = !JobControlCheck.advertisedSupport(slot).orElse(false);
          new JobTrial(runner, claim, findings).run(hasWatchdog, site.log());
        }
      }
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

    String files = config.files().stream().map(Path::toString).collect(Collectors.joining(", "));
    String read = files.isEmpty() ? "No file was read; none is needed." : "Read " + files + ".";
    String pool =
        config
            .get("COLLECTOR_HOST")
            .map(hosts -> " The pool is " + hosts + ".")
            .orElse(" No pool is configured.");
    findings.add(ok(CONFIGURATION, read + pool));
    for (String skipped : config.warnings()) {
      findings.add(
          warning(
              CONFIGURATION,
              skipped,
              "Compare with `condor_config_val -summary`. A setting that is missing or wrong here"
                  + " can be given as the variable _CONDOR_<NAME>."));
    }
  }

  /** The startd that a request would go to. */
  private Located locate() {
    List<Located> found = new SlotFinder(startds, requester).forOne(request, deadline).startds();
    String among =
        found.size() == 1
            ? ""
            : ", the first of " + found.size() + " startds. Only this one is checked";
    findings.add(ok(ROUTE, "Found " + found.get(0).address() + among + "."));
    return found.get(0);
  }

  private Peer authenticate(DaemonAddress startd) {
    try {
      Peer peer =
          startds.client(startd).connector().identifyAfresh(startd, Command.CA_AUTH_CMD, deadline);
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
    Routes routes = new Routes(config);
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
          "Protect jobs and claim ids with AES: on both sides, add `use security : strong` and put AES"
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
              "The startd did not say which user it authenticated you as.",
              "Its StartLog tells, with STARTD_DEBUG = D_SECURITY."));
    } else if (user.endsWith("@unmapped") || user.endsWith("@unmappeduser")) {
      findings.add(
          warning(IDENTITY, found + " That name is not mapped to a user.", Remedies.UNMAPPED));
    } else if (List.of("root", "condor").contains(UserNames.withoutDomain(user))) {
      findings.add(
          warning(
              IDENTITY,
              found + " Jobs run as the claim's owner, and that is not an ordinary account.",
              "Run as an ordinary user, or authenticate with such a user's token."));
    } else {
      findings.add(ok(IDENTITY, found));
    }
  }

  /** VALID_COD_USERS is checked by a request alone. */
  private Grant tryClaim(Located where) {
    Grant grant = requester.requestFrom(where, request, false, deadline);
    claims.granted(grant, settings).close();
    String name = grant.toAd().string("Name").orElse("a slot");
    findings.add(ok(AUTHORIZATION, "Requested a claim on " + name + ", and released it."));
    return grant;
  }
}
