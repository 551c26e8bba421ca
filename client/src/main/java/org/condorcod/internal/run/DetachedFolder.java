package org.condorcod.internal.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.transfer.Names;

/**
 * What {@code attach.sh} found in the folder of a detached job, at one moment. The layout is a
 * stored format: see docs/architecture.md.
 *
 * @param isAlive whether the job was seen to be running. One in a container is never seen
 * @param files the names in the folder, which record how the job has ended
 */
record DetachedFolder(
    String path,
    boolean isAlive,
    Set<String> files,
    long outBytes,
    long errBytes,
    String slot,
    String workingFolder,
    List<String> downloads) {
  private static final String VERSION = "1";
  private static final int FIXED_FIELDS = 9;

  /** Machines may share a home, and the startds of one machine a port and a birthdate. */
  static String nameOf(ClaimId id) {
    DaemonAddress startd = id.address();
    String name =
        startd.host()
            + "-"
            + startd.port()
            + "-"
            + id.birthdate().getEpochSecond()
            + "-"
            + id.sequence()
            + startd.sharedPortId().map(sock -> "-" + sock).orElse("");
    return name.replaceAll("[^A-Za-z0-9._-]", "_");
  }

  /** Empty if there is no such folder. */
  static Optional<DetachedFolder> parse(String description) {
    if (description.isEmpty()) {
      return Optional.empty();
    }
    List<String> fields = List.of(description.split("\0", -1));
    String path = fields.size() > 1 ? Names.printable(fields.get(1)) : "";
    if (fields.get(0).matches("[0-9]+") && !fields.get(0).equals(VERSION)) {
      throw new CodException(
          Reason.UNSUPPORTED,
          "A later release wrote the job's folder " + path + ". Attach with that release.");
    } else if (fields.size() <= FIXED_FIELDS
        || !(fields.get(4) + " " + fields.get(5)).matches("[0-9]{1,18} [0-9]{1,18}")) {
      throw new CodException(
          Reason.FILE_ERROR, "The job's folder " + path + " on the execute machine is damaged.");
    }
    return Optional.of(
        new DetachedFolder(
            path,
            fields.get(2).equals("yes"),
            Set.copyOf(List.of(fields.get(3).replace("./", "").split(" ", -1))),
            Long.parseLong(fields.get(4)),
            Long.parseLong(fields.get(5)),
            Names.printable(fields.get(6)),
            fields.get(7),
            fields.subList(FIXED_FIELDS, fields.size() - 1)));
  }

  /** A job that was killed could not record its end, so then its claim has to show that. */
  boolean hasEnded(boolean claimHasJob) {
    return !files.contains("running") || (!claimHasJob && !isAlive);
  }

  OptionalInt exitStatus() {
    return numberOf("exit");
  }

  /** The job's index, if it was started as one of several copies. */
  OptionalInt copy() {
    return numberOf("copy");
  }

  private OptionalInt numberOf(String kind) {
    return files.stream()
        .filter(name -> name.matches(kind + "\\.[0-9]{1,5}"))
        .mapToInt(name -> Integer.parseInt(name.substring(kind.length() + 1)))
        .findFirst();
  }

  /** What went wrong with a job that has ended, apart from its status. */
  List<CodException> failures() {
    List<CodException> failures = new ArrayList<>();
    if (files.contains("timed-out")) {
      failures.add(Failures.timeLimit());
    } else if (exitStatus().isEmpty()) {
      String cause =
          files.contains("expired")
              ? "when its lease ran out"
              : files.contains("stopped")
                  ? "after it outlasted the grace period of a release or deactivation"
                  : "from outside, as by a fast release or a restart of its machine";
      failures.add(
          new CodException(
              Reason.OUTCOME_UNKNOWN,
              "The job was killed " + cause + ", so it has no exit status."));
    }
    if (!files.containsAll(List.of("out.whole", "err.whole"))) {
      failures.add(
          new CodException(
              Reason.FILE_ERROR,
              "Part of the job's output was lost: it could not be stored in "
                  + path
                  + " on the execute machine. Is that disk full?"));
    }
    return failures;
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (files.contains("stopped") && !files.contains("timed-out") && exitStatus().isPresent()) {
      warnings.add(
          "The job did not end by itself: its claim was released or deactivated, or has expired.");
    }
    if (files.contains("cut-off") || files.contains("held-open")) {
      warnings.add(
          "The program left processes that still held its output open two seconds after its end. Their later output is missing; have it wait for them.");
    }
    return warnings;
  }
}
