package org.condorcod.stub.internal.startd;

import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.stub.internal.job.Starter;
import org.condorcod.stub.internal.job.Starters;
import org.jspecify.annotations.Nullable;

/** CA_ACTIVATE_CLAIM (cod_mgr.cpp). {@code onEnd} is called when a job has ended. */
record Activator(
    Settings settings,
    Defects defects,
    Starters starters,
    InstantSource clock,
    BiConsumer<Claim, Starter> onEnd) {

  /** A starter that gets this ad ends at once, and writes no user log. */
  private static final ClassAd NO_JOB = ClassAd.builder().build();

  void activate(ClaimTable claims, Claim claim, ClassAd request) throws Refusal {
    if (claim.state() != State.IDLE) {
      throw Refusal.invalidState("Cannot activate claim: already active (" + claim.state() + ")");
    }
    if (settings.version().isBefore9()) {
      checkStarterRequirements(claims.slots, claim, request);
    }
    Activation former = claim.job();
    if (former != null && former.keyword() != null) {
      throw new Crash("Trying to activate a COD claim that has a keyword");
    }
    String keyword = request.string("JobKeyword").orElse(null);
    if (keyword == null && !hasJobAd(request)) {
      throw Refusal.invalidRequest(
          "Request contains neither JobKeyword nor HasJobAd, so server has no way to find job"
              + " information\n");
    }
    claim.leaseSeconds = request.integer("JobLeaseDuration").orElse(claim.leaseSeconds);
    claims.leases.renew(claim);
    claim.remoteUser = request.string("User").orElse(claim.remoteUser);
    claim.accountingGroup = request.string("AccountingGroup").orElse(claim.accountingGroup);
    ClassAd job = jobAd(request, keyword, claim.owner);
    Optional<Starter> starter;
    try {
      starter =
          starters.start(
              hasAccount(job) ? job : NO_JOB,
              claim.slot.shortName(),
              starterArguments(claim, request),
              ended -> onEnd.accept(claim, ended));
    } catch (IOException e) {
      throw Refusal.failure("The stub cannot start a process: " + e.getMessage());
    }
    long cluster = request.integer("ClusterId").orElse(0);
    String jobId = cluster > 0 ? cluster + "." + procId(request) : "1.0";
    boolean lost = defects.losesJobs();
    if (lost) {
      starter.ifPresent(Starter::markForgotten);
    }
    claim.run(
        starter.map(s -> new Activation(s, lost, keyword, jobId, clock.instant())).orElse(null));
    claim.slot.suspendBatchJob();
    claim.slot.resumeBatchJobIfFree(); // in case the job did not start
  }

  private static void checkStarterRequirements(Slots slots, Claim claim, ClassAd request)
      throws Refusal {
    var requirements = request.expr("Requirements");
    if (requirements.isEmpty()) {
      throw Refusal.invalidRequest(
          "Request does not contain Requirements, cannot find a valid starter to activate");
    }
    if (!slots.matches(request, claim.slot, slots.machine())) {
      throw Refusal.invalidRequest(
          "Cannot find starter that satisfies requirements '" + requirements.get() + "'");
    }
  }

  /** The keyword's job fills in what the request leaves out. An unknown keyword runs nothing. */
  private ClassAd jobAd(ClassAd request, @Nullable String keyword, String owner) {
    ClassAd.Builder job = ClassAd.builder().set("Owner", owner);
    if (keyword != null) {
      ClassAd known = settings.keywords().get(keyword.toUpperCase(Locale.ROOT));
      String universe = settings.configuration().get(keyword + "_Universe").orElse("");
      if (known == null || (universe.isEmpty() && !request.has("JobUniverse"))) {
        return NO_JOB;
      }
      job.setAll(known);
    }
    if (hasJobAd(request)) {
      return job.setAll(request).build();
    }
    for (String name : List.of("ClusterId", "ProcId")) {
      request.expr(name).ifPresent(value -> job.set(name, value));
    }
    return job.build();
  }

  /** Daemons that run as root start a job under the account that its ad names, or not at all. */
  private boolean hasAccount(ClassAd job) {
    Set<String> accounts = settings.accounts();
    Optional<String> account =
        settings.version().takesAccountFromUser()
            ? job.string("User").map(user -> user.replaceFirst("@[^@]*$", ""))
            : job.string("Owner");
    return accounts == null || account.filter(accounts::contains).isPresent();
  }

  private List<String> starterArguments(Claim claim, ClassAd request) {
    String slot = settings.slots() > 1 ? claim.slot.shortName() + ":" : "";
    String header = defects.hidesProcesses() ? "()" : "(" + slot + claim.name() + ")";
    List<String> words = new ArrayList<>(List.of("-f", "-append", "cod", "-header", header));
    long cluster = request.integer("ClusterId").orElse(-1);
    if (cluster >= 0) {
      words.addAll(List.of("-job-cluster", Long.toString(cluster)));
      words.addAll(List.of("-job-proc", Long.toString(procId(request))));
    }
    request.string("JobKeyword").ifPresent(word -> words.addAll(List.of("-job-keyword", word)));
    if (hasJobAd(request)) {
      words.addAll(List.of("-job-input-ad", "-"));
    }
    return words;
  }

  private static long procId(ClassAd request) {
    return Math.max(0, request.integer("ProcId").orElse(0));
  }

  private static boolean hasJobAd(ClassAd request) {
    return request.bool("HasJobAd").orElse(false);
  }
}
