package org.condorcod.internal.startd;

import java.util.Optional;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.ClaimId;

/**
 * A mark on a claim that any process can read in the slot's ad. It travels as the job's {@code
 * AccountingGroup}, which a startd publishes for a COD claim and otherwise ignores (claim.cpp). It
 * stays until a later job sets another.
 *
 * <p>A user's job has {@code condor_cod.job:CORES:PROGRAM}, or the same with {@code lease} for
 * {@code job}. Release 1.1.0 tells a watchdog of its renewals only if the label is {@code
 * condor_cod.lease} alone.
 */
public record ClaimLabel(String text) {
  public static final String ATTRIBUTE = "AccountingGroup";

  /** The job has a watchdog, which must be told of each renewal. */
  public static final String LEASE = "condor_cod.lease";

  /** The claim runs one of our helper jobs. */
  public static final String HELPER = "condor_cod.helper";

  private static final String JOB = "condor_cod.job";
  private static final int LONGEST_PROGRAM = 40;

  /** The label of the COD claim of that name, such as {@code COD3}. */
  static ClaimLabel of(String name, ClassAd slot) {
    return new ClaimLabel(slot.string(name + "_" + ATTRIBUTE).orElse(""));
  }

  /** The label of a helper that runs while the resumed job of that claim does. */
  public static String standInFor(ClaimId claim) {
    return HELPER + ".stand-in." + claim.sequence();
  }

  /**
   * The label for the claim's next job. Empty where the job's own AccountingGroup stays, or there
   * is nothing to say.
   *
   * @param command the program's path; empty to leave it out
   */
  public Optional<String> next(ClassAd job, String command, int cpus) {
    boolean leased = job.string(ATTRIBUTE).equals(Optional.of(LEASE));
    if (!leased && (job.has(ATTRIBUTE) || (command.isEmpty() && cpus == 1 && text.isEmpty()))) {
      return Optional.empty();
    }
    if (leased && command.isEmpty() && cpus == 1) {
      return Optional.of(LEASE);
    }
    // The whole pool can read this, so it has no folder and no arguments.
    var label = new StringBuilder(leased ? LEASE : JOB).append(':').append(cpus).append(':');
    String program = command.substring(command.lastIndexOf('/') + 1);
    for (int c : program.codePoints().limit(LONGEST_PROGRAM).toArray()) {
      label.appendCodePoint(Character.isLetterOrDigit(c) || "._+-".indexOf(c) >= 0 ? c : '?');
    }
    return Optional.of(label.toString());
  }

  public boolean isHelper() {
    return text.startsWith(HELPER);
  }

  public boolean hasWatchdog() {
    return text.equals(LEASE) || text.startsWith(LEASE + ":");
  }

  public Optional<String> program() {
    return field(2);
  }

  /** How many cores the claim counts for. A helper comes and goes, and counts for none. */
  public int cpus() {
    int given =
        field(1).filter(cores -> cores.matches("[1-9][0-9]{0,3}")).map(Integer::parseInt).orElse(1);
    return isHelper() ? 0 : given;
  }

  private Optional<String> field(int index) {
    String[] fields = text.split(":", 3);
    boolean ours = fields.length == 3 && (fields[0].equals(LEASE) || fields[0].equals(JOB));
    return ours && !fields[index].isEmpty() ? Optional.of(fields[index]) : Optional.empty();
  }
}
