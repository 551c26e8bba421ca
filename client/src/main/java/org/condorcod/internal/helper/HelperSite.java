package org.condorcod.internal.helper;

import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.StartdClient;

/** The claim beside which helper jobs are to run. */
public record HelperSite(StartdClient startd, ClaimSnapshot claim, CallSettings settings) {
  public ClaimId id() {
    return claim.claim().id();
  }

  /** Why no helper job can run here, if that is known beforehand. */
  public Optional<String> obstacle() {
    String system = claim.slot().string("OpSys").orElse("LINUX");
    if (!settings.signalJobs()) {
      return Optional.of("second claims are switched off");
    } else if (!system.equalsIgnoreCase("LINUX")) {
      return Optional.of("it needs Linux, and the machine runs " + system);
    }
    return Optional.empty();
  }

  /** The failure of a command that needs a helper job. */
  public CodException cannotHelp(String why) {
    return startd.failure(
        Reason.JOB_CONTROL_FAILED,
        "HTCondor from 8.9.12 on cannot signal COD jobs, and the workaround, a helper job on a"
            + " second claim, is not possible here: "
            + why
            + ".\nThe claim is kept. Signal the job on its machine, or let it end; then release.");
  }
}
