package org.condorcod.internal.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.condorcod.Job;
import org.condorcod.LeaseListener;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.ClaimResult;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.control.ScriptJob;
import org.condorcod.internal.startd.ClaimStatus;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Deadline;
import org.jspecify.annotations.Nullable;

/** One copy of a program, from its activation to the release of its claim. */
final class ProgramCopy implements LeaseListener, AutoCloseable {
  private static final Log LOG = Log.of(ProgramCopy.class);
  private static final Duration RELAY_INTERVAL = Duration.ofMillis(20);

  /** While the job reports through the spool, the startd need be asked only now and then. */
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(2);

  private final ProgramSpec program;
  private final Duration lease;
  private final Spool spool;
  private final Job job;
  private final OutputRelay relay;
  private volatile @Nullable CodException lost;

  ProgramCopy(ProgramSpec program, Duration lease, int index, boolean wholeLines) {

    this.program = program;
    this.lease = lease;
    spool = Spool.in(program.directory());
    relay = new OutputRelay(spool, program, wholeLines);
    try {
      job = job(index);
    } catch (CodException e) {
      spool.close();
      throw e;
    }
  }

  private Job job(int index) {
    List<String> words = new ArrayList<>();
    words.add(Long.toString(lease.toSeconds()));
    words.add(program.directory().toString());
    words.addAll(program.command());
    words.replaceAll(ScriptJob::escape);
    Map<String, String> environment = new HashMap<>(program.environment());
    environment.put("CONDOR_COD_INDEX", Integer.toString(index));
    environment.put("CONDOR_COD_SPOOL", spool.prefix());
    return ScriptJob.of("run-job.sh", words, environment)
        .set("KillSig", Expr.of("SIGUSR1"))
        .build();
  }

  /** Runs the program on the claim, and releases that. An interrupt ends the program. */
  ClaimResult on(ClaimHandle claim) {
    CodException failure = null;
    try {
      claim.keepAlive(lease, this, spool::renewed);
      claim.commands().activate(job);
      awaitEnd(claim);
    } catch (CodException e) {
      failure = e;
    } finally {
      failure = finish(claim, failure);
    }
    String report = spool.report();
    if (report.matches("[0-9]{1,3}")) {
      return new ClaimResult(
          claim.id(),
          Optional.empty(),
          OptionalInt.of(Integer.parseInt(report)),
          Optional.ofNullable(failure));
    }
    return new ClaimResult(
        claim.id(),
        Optional.empty(),
        OptionalInt.empty(),
        Optional.ofNullable(failure == null ? explain(report) : failure));
  }

  private void awaitEnd(ClaimHandle claim) {
    long start = System.nanoTime();
    Deadline nextLook = Deadline.after(RELAY_INTERVAL);
    boolean reported = false;
    while (true) {
      relay.copy();
      CodException gone = lost;
      if (gone != null) {
        throw gone;
      }
      String report = spool.report();
      if (!reported && !report.isEmpty() && !report.equals("started")) {
        reported = true;
        start = System.nanoTime();
        nextLook = Deadline.after(Duration.ZERO);
      }
      if (nextLook.expired()) {
        if (hasEnded(claim)) {
          return;
        }
        Duration waited = Duration.ofNanos(System.nanoTime() - start);
        nextLook = Deadline.after(LOOK_INTERVAL).atMost(waited.dividedBy(4));
      }
      Polling.sleep(RELAY_INTERVAL);
    }
  }

  private boolean hasEnded(ClaimHandle claim) {
    ClaimStatus now;
    try {
      now = claim.status().orElse(null);
    } catch (CodException e) {
      if (e.reason() == Reason.CANCELLED) {
        throw e;
      }
      return false; // The lease decides when an outage has lasted too long.
    }
    if (now == null) {
      throw claim.locator().notFound(null, claim.settings().deadline());
    }
    return !now.hasJob();
  }

  /** Returns the first failure, with any from the release added. */
  private @Nullable CodException finish(ClaimHandle claim, @Nullable CodException failure) {
    CodException result = failure;
    try {
      claim.close();
    } catch (CodException e) {
      result = result == null ? e : result.withNote(e.getMessage()).withClaimsLeft(e.claimsLeft());
    }
    try {
      relay.finish();
    } catch (CodException e) {
      result = result == null ? e : result;
    }
    return result;
  }

  /** Why there is no exit status. Nothing is amiss where the job never saw the spool. */
  private @Nullable CodException explain(String report) {
    String name = program.command().get(0);
    return switch (report) {
      case "" -> null;
      case "no-folder" -> notStarted("its account cannot enter " + program.directory());
      case "no-program" -> notStarted("the execute machine has no program '" + name + "'");
      case "no-permission" -> notStarted("'" + name + "' is no file that its account may execute");
      default ->
          new CodException(
              Reason.OUTCOME_UNKNOWN, "The job was killed from outside, so its status is unknown.");
    };
  }

  private static CodException notStarted(String why) {
    return new CodException(Reason.JOB_NOT_STARTED, "The job could not start: " + why + ".");
  }

  @Override
  public void unreachable(ClaimId id, CodException cause) {
    LOG.warn("Cannot renew " + id + " for now. " + cause.getMessage());
  }

  @Override
  public void gone(ClaimId id, CodException cause) {
    lost = cause;
  }

  @Override
  public void close() {
    relay.close();
    spool.close();
  }
}
