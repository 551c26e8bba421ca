package org.condorcod.internal.startd;

import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Turns a startd's refusal into a reason and a next step (command.cpp, cod_mgr.cpp). */
final class RefusalMapper {
  private RefusalMapper() {}

  static CodException explain(String command, ClassAd reply) {
    String result = reply.string("Result").orElse("no Result");
    String words = reply.string("ErrorString").orElse("");
    Reason reason = reason(command, result, words);
    String said = words.isEmpty() ? "The startd answered " + command + " with " + result : words;
    CodException refusal = new CodException(reason, said.strip() + "\n" + advice(reason));
    return words.isEmpty() ? refusal : refusal.withDaemonMessage(words);
  }

  /** A startd has few result codes, so its words must tell the rest. They may quote the user's. */
  private static Reason reason(String command, String result, String words) {
    if (result.equals("NotAuthorized")) {
      return words.contains("does not match the owner")
          ? Reason.NOT_OWNER
          : words.contains("for using COD") ? Reason.NOT_COD_USER : Reason.NOT_AUTHORIZED;
    } else if (result.equals("NotAuthenticated")) {
      return Reason.AUTHENTICATION_FAILED;
    } else if (result.equals("InvalidState")) {
      return Reason.WRONG_STATE;
    } else if (words.startsWith("ClaimID (")) {
      return Reason.CLAIM_NOT_FOUND;
    } else if (words.startsWith("Can't find Resource matching")) {
      return Reason.NO_MATCHING_SLOT;
    } else if (words.startsWith("Owner specified in ClassAd")) {
      return Reason.INVALID_AD;
    } else if (words.startsWith("Unknown command")) {
      return Reason.UNSUPPORTED;
    } else if (command.equals(CaCommand.CA_ACTIVATE_CLAIM.name())
        && (words.isEmpty() || words.startsWith("Cannot find starter"))) {
      return Reason.JOB_NOT_STARTED;
    }
    return Reason.REFUSED;
  }

  private static String advice(Reason reason) {
    return switch (reason) {
      case NOT_COD_USER ->
          "Ask the machine's administrator to add that user to VALID_COD_USERS, and to run"
              + " condor_reconfig.";
      case NOT_OWNER ->
          "Only the user who requested a claim can use it. A list of the claims shows who did.";
      case WRONG_STATE -> "Check the claim's state, or wait for the state that you need.";
      case NO_MATCHING_SLOT ->
          "No slot meets the requirements. Try them with `condor_status -constraint`.";
      case INVALID_AD -> "A job runs as the claim's owner. Take Owner out of the job ad.";
      case JOB_NOT_STARTED ->
          "No starter was launched; the machine's StartLog says why. Release this claim rather than"
              + " activate it again, which can crash a startd after a keyword job.";
      case CLAIM_NOT_FOUND -> "List the claims to see which ones the startd has.";
      default -> "The machine's StartLog may say more.";
    };
  }
}
