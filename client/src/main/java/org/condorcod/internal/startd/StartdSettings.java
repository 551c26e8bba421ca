package org.condorcod.internal.startd;

import java.util.Optional;
import java.util.function.Function;

/**
 * What a startd's configuration means for COD jobs. Each setting is asked for when it is needed.
 *
 * @param values gives a setting, if it is defined and we may see it
 */
public record StartdSettings(CondorVersion version, Function<String, Optional<String>> values) {
  /**
   * Whether a new starter kills the other starters of its slot. With {@code CGROUP_ALL_DAEMONS}
   * they all get one cgroup, which is emptied first (Starter.cpp).
   */
  public boolean startersKillEachOther() {
    return !version.isBefore(23, 10, 0) && isOn("CGROUP_ALL_DAEMONS", false);
  }

  public boolean hasVolumes() {
    return isOn("STARTD_ENFORCE_DISK_LIMITS", false);
  }

  /** Whether each starter takes its slot's whole disk, so that a second one may find no room. */
  public boolean hasThickVolumes() {
    return hasVolumes() && !isOn("LVM_USE_THIN_PROVISIONING", version.isBefore(24, 0, 0));
  }

  /** The starter of 23 cannot write {@code .job.ad} into a COD job's volume. */
  public boolean givesJobsTheirAd() {
    return !version.isBefore(24, 0, 0) || version.isBefore(23, 0, 0) || !hasVolumes();
  }

  public boolean hasPidNamespaces() {
    return isOn("USE_PID_NAMESPACES", false);
  }

  /** A COD job's starter has no slot ad, so this clause in the setting exempts it. */
  public boolean hasContainers() {
    return isOn("SINGULARITY_JOB", false)
        && !values.apply("SINGULARITY_JOB").orElse("").endsWith(") && MY.Name =!= undefined");
  }

  public boolean hidesGpus() {
    return isOn("STARTER_HIDE_GPU_DEVICES", true);
  }

  public boolean hasCgroups() {
    return values.apply("BASE_CGROUP").isPresent();
  }

  /**
   * The expression that limits a COD job's memory, if there is one. The usual limit is the slot's
   * {@code Memory}, and a COD job's starter has no slot ad (jic_local_config.cpp).
   */
  public Optional<String> memoryLimit() {
    return values
        .apply("CGROUP_MEMORY_LIMIT_POLICY")
        .filter("custom"::equalsIgnoreCase)
        .flatMap(custom -> values.apply("CGROUP_HARD_MEMORY_LIMIT_EXPR"));
  }

  /** The startd's log, which records the end of each lease. */
  public Optional<String> log() {
    return values.apply("STARTD_LOG").filter(path -> path.startsWith("/"));
  }

  /** The log that the starters of COD jobs share. */
  public String starterLog() {
    return values.apply("STARTER_LOG").orElse("") + ".cod";
  }

  /** The setting that is known to keep one job from reaching another, in a user's words. */
  public Optional<String> separationOfJobs() {
    if (hasPidNamespaces()) {
      return Optional.of("each job there has a PID namespace of its own (USE_PID_NAMESPACES)");
    } else if (hasContainers()) {
      return Optional.of("jobs there may run in containers (SINGULARITY_JOB)");
    }
    return lackOfRoom();
  }

  /** The setting that is known to keep a second starter from running, in a user's words. */
  public Optional<String> lackOfRoom() {
    return Optional.of(
            "each job there takes a thick LVM volume of its slot's whole size"
                + " (STARTD_ENFORCE_DISK_LIMITS), so a second one may find no room")
        .filter(words -> hasThickVolumes());
  }

  /** An expression counts as on, since it may be true for our job. */
  private boolean isOn(String name, boolean ifUndefined) {
    return values.apply(name).map(value -> !value.matches("(?i)false|f|0")).orElse(ifUndefined);
  }
}
