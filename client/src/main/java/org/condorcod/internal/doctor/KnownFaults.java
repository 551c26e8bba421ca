package org.condorcod.internal.doctor;

import static org.condorcod.Finding.Step.KNOWN_FAULTS;
import static org.condorcod.internal.doctor.Findings.ok;
import static org.condorcod.internal.doctor.Findings.problem;
import static org.condorcod.internal.doctor.Findings.warning;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.Finding;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.control.JobControlCheck;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.CondorVersion;
import org.condorcod.internal.text.CommonAdvice;

/** What a startd gets wrong, judged by the ad of one of its slots and by the claims that it has. */
record KnownFaults(ClassAd slot, List<ClaimSnapshot> claims, boolean signalJobs) {
  List<Finding> findings() {
    CondorVersion version = CondorVersion.of(slot);
    String name =
        version.major() == Integer.MAX_VALUE
            ? "This startd"
            : "HTCondor " + version.major() + "." + version.minor() + "." + version.patch();
    List<Finding> findings = new ArrayList<>(List.of(jobControl(name)));
    if (version.isBefore(8, 8, 7)) {
      findings.add(
          warning(
              KNOWN_FAULTS,
              name + " hands out ids that name neither its shared port socket nor its broker.",
              CommonAdvice.NAME_THE_STARTD));
    }
    if (!version.isBefore(24, 8, 0)) {
      findings.add(
          ok(
              KNOWN_FAULTS,
              name + ", run as root, starts no job whose ad lacks User. This client supplies it."));
    }
    if (slot.bool("PartitionableSlot").orElse(false)) {
      findings.add(
          warning(
              KNOWN_FAULTS,
              "A COD job on the partitionable slot closes the machine to new batch jobs. No batch job is suspended"
                  + " for it: those that run there share the machine with it.",
              "Release such a claim soon, or suspend its job. To suspend one batch job instead, request its dynamic slot by"
                  + " name; that claim and its job end when the slot goes."));
    }
    List<String> falselyIdle =
        claims.stream()
            .filter(ClaimSnapshot::isFalselyIdle)
            .map(c -> c.claim().id().toString())
            .toList();
    if (!falselyIdle.isEmpty()) {
      findings.add(
          warning(
              KNOWN_FAULTS,
              "After another client's resume, the startd calls these claims Idle though their jobs"
                  + " run: "
                  + String.join(", ", falselyIdle),
              "Have their owners deactivate or release them with this client. Another client that"
                  + " activates a keyword job on one crashes the startd."));
    }
    return findings;
  }

  private Finding jobControl(String name) {
    Optional<Boolean> supported = JobControlCheck.advertisedSupport(slot);
    if (supported.orElse(false)) {
      return ok(KNOWN_FAULTS, name + " suspends, resumes and ends COD jobs itself.");
    }
    String found =
        supported.isPresent()
            ? name + " says Success to suspend while the job runs on, and ends no job on release."
            : name + " is newer than we know, and may fail to control jobs as 8.9.12 to 25.14 do.";
    String system = slot.string("OpSys").orElse("LINUX");
    if (!system.equalsIgnoreCase("LINUX")) {
      return problem(
          KNOWN_FAULTS,
          found + " The workaround needs Linux, and the machine runs " + system + ".",
          "Run only jobs that end by themselves, or signal them on the machine.");
    }
    if (!signalJobs) {
      return problem(
          KNOWN_FAULTS,
          found + " Signalling jobs through a second claim is switched off.",
          "Switch it on, or suspend, deactivate and release will fail while a job runs.");
    }
    return warning(
        KNOWN_FAULTS,
        found,
        "Control jobs with this client alone: it signals them through a short-lived second claim."
            + " That needs /bin/sh on the machine, and a user's jobs to see one another's processes.");
  }
}
