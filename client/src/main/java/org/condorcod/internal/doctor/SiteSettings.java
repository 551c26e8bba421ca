package org.condorcod.internal.doctor;

import static org.condorcod.Finding.Step.KNOWN_FAULTS;
import static org.condorcod.internal.doctor.Findings.ok;
import static org.condorcod.internal.doctor.Findings.warning;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.condorcod.Finding;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.Value;
import org.condorcod.internal.startd.StartdSettings;

/** What a startd's settings mean for a COD user, and the line with which to change each. */
record SiteSettings(StartdSettings settings, ClassAd slot) {
  private static final String ASK = "Its administrator can set ";

  List<Finding> findings() {
    List<Finding> warnings =
        Stream.of(cgroups(), volumes(), namespaces(), containers(), gpus())
            .flatMap(Optional::stream)
            .toList();
    List<Finding> findings = new ArrayList<>(List.of(memory()));
    findings.addAll(warnings);
    if (warnings.isEmpty()) {
      findings.add(
          ok(
              KNOWN_FAULTS,
              "No setting for cgroups, volumes, namespaces, containers or GPUs is in the way."));
    }
    return findings;
  }

  private Finding memory() {
    if (!settings.hasCgroups()) {
      return ok(KNOWN_FAULTS, "The startd uses no cgroups, so they limit no job's memory.");
    }
    // An expression that needs the slot's ad is undefined for a COD job, and limits nothing.
    return settings
        .memoryLimit()
        .filter(
            limit ->
                !Evaluator.evaluate(limit, name -> null, name -> null)
                    .equals(Value.Absent.UNDEFINED))
        .map(limit -> ok(KNOWN_FAULTS, "A COD job's memory is limited to " + limit + " MB."))
        .orElseGet(
            () ->
                warning(
                    KNOWN_FAULTS,
                    "Nothing limits a COD job's memory. If yours takes too much, the kernel may kill a batch job.",
                    ASK
                        + "`CGROUP_MEMORY_LIMIT_POLICY = custom` and `CGROUP_HARD_MEMORY_LIMIT_EXPR = Memory ?: 2048`,"
                        + " which gives each COD job 2048 MB."));
  }

  private Optional<Finding> cgroups() {
    return warnIf(
        settings.startersKillEachOther(),
        "With CGROUP_ALL_DAEMONS a new job kills any other on its slot. So this client starts a job only on a"
            + " slot that has no other, and cannot suspend it.",
        ASK + "`STARTD.CGROUP_ALL_DAEMONS = false`.");
  }

  private Optional<Finding> volumes() {
    return warnIf(
        settings.hasThickVolumes(),
        "Each job takes a thick LVM volume of its slot's whole size. A second job there may find no room:"
            + " then suspend fails, and ending a job needs an sshd.",
        ASK + "`LVM_USE_THIN_PROVISIONING = true`, with a thin pool in `LVM_THINPOOL_NAME`.");
  }

  private Optional<Finding> namespaces() {
    return warnIf(
        settings.hasPidNamespaces(),
        "Each job has a PID namespace of its own. So suspend fails, and ending a job needs an sshd.",
        ASK + "`USE_PID_NAMESPACES = false`.");
  }

  private Optional<Finding> containers() {
    return warnIf(
        settings.hasContainers(),
        "Jobs may run in containers. In one, a job sees only its image's programs, and cannot be suspended.",
        "To exempt COD jobs, which have no slot ad, its administrator can set"
            + " `SINGULARITY_JOB = ($(SINGULARITY_JOB)) && MY.Name =!= undefined`.");
  }

  private Optional<Finding> gpus() {
    long count = slot.integer("TotalGPUs").orElse(0);
    return warnIf(
        count > 0 && settings.hidesGpus(),
        "The machine's GPUs are hidden from COD jobs. Requirements choose a machine, but assign no GPU.",
        ASK
            + "`STARTER_HIDE_GPU_DEVICES = false`. Every job then sees every GPU, also one that is in use.");
  }

  private static Optional<Finding> warnIf(boolean applies, String found, String advice) {
    return applies ? Optional.of(warning(KNOWN_FAULTS, found, advice)) : Optional.empty();
  }
}
