package org.condorcod.internal.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.internal.expr.Names;

/**
 * Finds the attributes that a user expects to have an effect, but that have none on a COD job. They
 * are the work of a schedd or a shadow, and a COD job has neither (condor_starter.V6.1/jic_local*).
 */
public final class IgnoredAttributes {
  /** Attributes that are ignored for the same reason. */
  private record Kind(String explanation, String names) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(
              "HTCondor transfers no files for a COD job, but a Program can upload and download them.",
              "TransferInput TransferOutput TransferOutputRemaps OutputDestination"
                  + " ShouldTransferFiles transfer_input_files transfer_output_files"),
          new Kind(
              "A COD job is assigned no resources. The claim's requirements can only choose a slot that has them.",
              "RequestCpus RequestGPUs RequestMemory RequestDisk"
                  + " request_cpus request_gpus request_memory request_disk"),
          new Kind(
              "No schedd manages a COD job, so nothing schedules, holds, removes or retries it, or"
                  + " sends mail about it.",
              "PeriodicHold PeriodicRelease PeriodicRemove PeriodicVacate OnExitHold OnExitRemove"
                  + " TimerRemove JobMaxRetries AllowedExecuteDuration AllowedJobDuration"
                  + " CronMinute CronHour CronDayOfMonth CronMonth CronDayOfWeek"
                  + " Rank JobPrio ConcurrencyLimits AccountingGroup JobNotification NotifyUser"),
          new Kind("For a log of the job's events, set StarterUserLog.", "UserLog Log"),
          new Kind(
              "A job ad uses the names Cmd, Iwd, In, Out, Err and JobUniverse.",
              "Executable InitialDir Input Output Error Universe"));

  private IgnoredAttributes() {}

  /** The names, as HTCondor spells them. */
  public static List<String> in(ClassAd ad) {
    List<String> names = new ArrayList<>();
    for (Kind kind : KINDS) {
      names.addAll(in(ad, kind));
    }
    return List.copyOf(names);
  }

  /** One warning that names them all, if there are any. */
  public static Optional<String> warning(ClassAd ad) {
    List<String> names = in(ad);
    if (names.isEmpty()) {
      return Optional.empty();
    }
    var text = new StringBuilder("COD ignores the job's " + String.join(", ", names) + ".");
    for (Kind kind : KINDS) {
      text.append(in(ad, kind).isEmpty() ? "" : " " + kind.explanation());
    }
    return Optional.of(text.toString());
  }

  private static List<String> in(ClassAd ad, Kind kind) {
    List<String> names = new ArrayList<>();
    for (String name : kind.names().split(" ", -1)) {
      if (ad.has(name) && !isDefault(ad, name)) {
        names.add(name);
      }
    }
    return names;
  }

  /**
   * Whether the value asks for nothing, or is one that condor_submit writes without being asked.
   */
  private static boolean isDefault(ClassAd ad, String name) {
    String value = Names.key(ad.expr(name).map(Expr::toString).orElse("undefined"));
    if (value.equals("undefined") || value.equals("\"\"")) {
      return true;
    }
    boolean submitted = ad.has("QDate");
    return switch (name) {
      case "ShouldTransferFiles" -> !value.equals("\"yes\"");
      case "OnExitRemove" -> value.equals("true");
      case "RequestCpus" -> value.equals("1");
      // The defaults are formulas, but for HTCondor 25's 128 MB.
      case "RequestMemory" -> submitted && ad.integer(name).orElse(128) == 128;
      case "RequestDisk" -> submitted && ad.integer(name).isEmpty();
      default -> value.equals("false") || value.equals("0") || value.equals("0.0");
    };
  }
}
