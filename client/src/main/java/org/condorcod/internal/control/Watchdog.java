package org.condorcod.internal.control;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.startd.ClaimLabel;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.text.Log;

/**
 * The process that runs beside a job, and kills it when its lease has run out or its dynamic slot
 * has gone. See {@code watchdog.sh}.
 *
 * @param expiry empty if the watchdog is not to keep a lease
 */
public record Watchdog(ClaimSnapshot claim, Optional<Expiry> expiry) {
  private static final Log LOG = Log.of(Watchdog.class);

  /**
   * Starts the watchdog as an orphan, and then becomes the job, which keeps its process id. The
   * kernel is to kill that job first when memory runs out.
   */
  private static final String LAUNCHER =
      "(cd /; /bin/sh -c \"$1\" condor_cod \"$2\" /dev/null main=$$"
          + " \"$5\" \"$6\" \"$7\" \"$8\" \"$9\" \"${10}\" \"${11}\""
          + " $(PATH=/usr/bin:/bin; command -v setsid) /bin/sh -c \"$1\" \"condor_cod-watchdog:$4:\""
          + " \"$3\" </dev/null >/dev/null 2>&1 &);"
          + " echo 1000 2>/dev/null >/proc/self/oom_score_adj; shift 11; exec \"$@\"";

  private static final long JAVA_UNIVERSE = 10;

  /** Whether there is anything to watch. */
  public boolean isNeeded() {
    return expiry.isPresent() || watchesSlot();
  }

  /** Gives {@code run-job.sh} what it needs to start this watchdog. */
  public Script startedBy(Script wrapper) {
    arguments().forEach(wrapper::with);
    return wrapper.with("watchdog", Script.text("watchdog.sh")).with("key", key());
  }

  /**
   * Labels the job, so that any process that renews the claim knows whether to tell the watchdog.
   */
  public Job.Builder label(Job.Builder job) {
    if (expiry.filter(Expiry::hearsRenewals).isPresent()) {
      job.set(ClaimLabel.ATTRIBUTE, Expr.of(ClaimLabel.LEASE));
    }
    return job;
  }

  /** The user's job with this watchdog beside it; or as it is, if we cannot know its command. */
  public Job addTo(Job job) {
    if (!isNeeded() || job.keyword().isPresent()) {
      return job;
    }
    ClassAd ad = job.ad();
    boolean plain =
        Stream.of("Cmd", "Arguments", "Args", "Environment", "Env")
            .allMatch(name -> !ad.has(name) || ad.string(name).isPresent());
    if (!plain || ad.integer("JobUniverse").orElse(0) == JAVA_UNIVERSE) {
      LOG.warn(
          "This job will not be ended when its claim goes: it is a Java universe job, or its"
              + " command is an expression. Release the claim to end it.");
      return job;
    }
    List<String> command = new ArrayList<>(List.of("-c", LAUNCHER, "condor_cod", Script.BOOTSTRAP));
    command.addAll(List.of(Script.text("start.sh"), Script.text("watchdog.sh"), key()));
    arguments().forEach((name, value) -> command.add(name + "=" + value));
    Map<String, String> environment = new LinkedHashMap<>(job.environment());
    List<String> reserved = ShellVariables.takeReserved(environment);
    String executable = ad.string("Cmd").orElseThrow();
    if (!reserved.isEmpty()) {
      command.add("/usr/bin/env");
      command.addAll(reserved);
      // To env, a word with "=" is a variable.
      command.addAll(executable.contains("=") ? List.of("/usr/bin/nice", "-n", "0") : List.of());
    }
    command.add(executable.startsWith("/") ? executable : "./" + executable);
    command.addAll(job.arguments());
    ClassAd rest = ad.toBuilder().remove("Environment").remove("Env").build();
    return label(Job.builder().setAll(rest))
        .set("Cmd", Expr.of("/bin/sh"))
        .arguments(command)
        .environment(environment)
        .build();
  }

  private Map<String, Object> arguments() {
    String startd = claim.slot().string("MyAddress").orElse(claim.claim().startd().toString());
    return Map.of(
        "claim", claim.claim().id().sequence(),
        "birth", claim.claim().id().birthdate().getEpochSecond(),
        "address", startd,
        "dynamic", watchesSlot(),
        "lease", expiry.map(Expiry::secondsAllowed).orElse(0L),
        "log", expiry.flatMap(Expiry::log).orElse(""),
        "hearsRenewals", expiry.map(Expiry::hearsRenewals).orElse(false));
  }

  private String key() {
    return Script.keyOf(claim.claim().id());
  }

  private boolean watchesSlot() {
    return claim.isOnDynamicSlot() && !JobControlCheck.isEvident(claim);
  }
}
