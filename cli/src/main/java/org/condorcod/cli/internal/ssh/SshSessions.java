package org.condorcod.cli.internal.ssh;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.SshConnection;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.run.WhereLine;
import org.condorcod.cli.internal.ssh.RemoteCommand.Place;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Gives an SSH session a job to run in: the starter runs sshd only beside one. */
@SuppressWarnings("try") // A placeholder only has to be ended.
record SshSessions(Invocation call, OpenSsh ssh, CodClient cod) {
  static final Duration DEFAULT_LEASE = Duration.ofMinutes(1);

  /** The name of a job that ends with its session, so that no other session joins it. */
  private static final String FOR_ONE_SESSION = "ssh-session";

  private static final int ATTEMPTS = 3;

  /** Runs the session in a job that does nothing, and ends that job. */
  int onIdleClaim(Claim claim, String name, Place place) {
    Program job = Program.of("sleep", "2147483647").named(name);
    job = place == Place.HOME ? job.inScratchFolder() : job.inIfShared(call.shell().directory());
    try (RunningProgram running =
        claim.start(place == Place.HOME ? job : WhereLine.addTo(job, call))) {
      return logIn(claim, place);
    }
  }

  /**
   * Joins the claim's job. Without one, the session starts in that place, and leaves the claim
   * idle.
   */
  int onClaim(Claim claim, Place ifIdle) {
    for (int attempt = 1; ; attempt++) {
      ClaimInfo info = claim.info().orElse(null);
      if (info != null && info.hasJob() && info.program().equals(Optional.of(FOR_ONE_SESSION))) {
        return beside(info, ifIdle);
      } else if (info == null || info.hasJob()) {
        if (info != null && ifIdle != Place.HOME && call.err().isTerminal()) {
          call.err().remark("Joining the job on " + info.slot() + ".");
        }
        return logIn(claim, Place.RUNNING_JOB);
      }
      try {
        return onIdleClaim(claim, FOR_ONE_SESSION, ifIdle);
      } catch (CodException e) {
        // Another session may have activated the claim first.
        if (e.reason() != Reason.WRONG_STATE || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** The claim's session may end before this one, so this one gets a claim on the same slot. */
  private int beside(ClaimInfo busy, Place place) {
    ClaimRequest request =
        ClaimRequest.on(Target.address(busy.startd()))
            .requiring(Expr.parse("TARGET.Name == " + Expr.of(busy.slot())))
            .withLease(DEFAULT_LEASE);
    try (Claim second = cod.request(request)) {
      return onIdleClaim(second, FOR_ONE_SESSION, place);
    }
  }

  /** OpenSSH says only that the connection broke. */
  private void explainEnd(Claim claim) {
    try {
      if (!claim.info().filter(ClaimInfo::hasJob).isPresent()) {
        call.err().remark("The session has ended with the claim's job.");
      }
    } catch (CodException e) {
      call.err().remark(e.getMessage());
    }
  }

  private int logIn(Claim claim, Place place) {
    try (SshConnection connection = claim.openSsh()) {
      int status = ssh.run(connection, place);
      if (status == SshTool.FAILURE_STATUS) {
        explainEnd(claim);
      }
      return status;
    } finally {
      call.signals().stopRequested(); // From here on, a signal that has come disturbs no clean-up.
    }
  }
}
