package org.condorcod.stub.internal.startd;

import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.stub.internal.job.Starter;
import org.condorcod.stub.internal.job.Starters;
import org.jspecify.annotations.Nullable;

/** CA_ACTIVATE_CLAIM (cod_mgr.cpp). {@code onEnd} hears of each job's end, on another thread. */
record Activator(
    Settings settings,
    Startd.Defects defects,
    Starters starters,
    InstantSource clock,
    BiConsumer<Claim, Starter> onEnd) {

  void activate(ClaimTable claims, Claim claim, ClassAd request) throws Refusal {
    if (claim.state() != State.IDLE) {
      throw Refusal.invalidState("Cannot activate claim: already active (" + claim.state() + ")");
    }
    if (settings.old()) {
      checkStarterRequirements(claims.slots, claim, request);
    }
    Activation former = claim.job();
    if (former != null && former.keyword() != null) {
      throw new Startd.Crash("Trying to activate a COD claim that has a keyword");
    }
    String keyword = request.string("JobKeyword").orElse(null);
    boolean hasAd = request.bool("HasJobAd").orElse(false);
    if (keyword == null && !hasAd) {
      throw Refusal.invalidRequest(
          "Request contains neither JobKeyword nor HasJobAd, so server has no way to find job"
              + " information\n");
    }
    claim.leaseSeconds = request.integer("JobLeaseDuration").orElse(claim.leaseSeconds);
    claims.leases.renew(claim);
    claim.remoteUser = request.string("User").orElse(claim.remoteUser);
    Optional<Starter> starter;
    try {
      starter =
          starters.start(
              jobAd(request, keyword, hasAd), header(claim), s -> onEnd.accept(claim, s));
    } catch (IOException e) {
      throw Refusal.failure("The stub cannot start a process: " + e.getMessage());
    }
    long cluster = request.integer("ClusterId").orElse(0);
    String jobId = cluster > 0 ? cluster + "." + request.integer("ProcId").orElse(0) : "1.0";
    boolean lost = defects.losesJobs();
    claim.run(
        starter.map(s -> new Activation(s, lost, keyword, jobId, clock.instant())).orElse(null));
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

  /**
   * The keyword's job fills in what the request's own ad leaves out. An unknown one runs nothing.
   */
  private ClassAd jobAd(ClassAd request, @Nullable String keyword, boolean hasAd) {
    ClassAd.Builder job = ClassAd.builder();
    if (keyword != null) {
      ClassAd known = settings.keywords().get(keyword.toUpperCase(Locale.ROOT));
      if (known == null) {
        return job.build();
      }
      job.setAll(known);
    }
    for (String name : hasAd ? request.names() : List.of("ClusterId", "ProcId")) {
      request.expr(name).ifPresent(value -> job.set(name, value));
    }
    return job.build();
  }

  private String header(Claim claim) {
    if (defects.hidesProcesses()) {
      return "()";
    }
    return "(" + (settings.slots() > 1 ? "slot" + claim.slot.id + ":" : "") + claim.name() + ")";
  }
}
