package org.condorcod.internal.startd;

import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.UserNames;

/** Completes a job's ad with the user that the job is to run as. */
public final class ActivationAd {
  private ActivationAd() {}

  /**
   * From 24.8 on a starter reads the account from {@code OsUser} or {@code User}, which the startd
   * neither sets nor checks (set_user_priv_from_ad.cpp). So we name the authenticated user, and no
   * other.
   *
   * @param user that user as {@code name@domain}, or empty if the startd did not say
   */
  public static ClassAd.Builder adFor(Job job, String user, CondorVersion version) {
    ClassAd given = job.ad();
    ClassAd.Builder ad = given.toBuilder().remove("User").remove("OsUser");
    if (user.isEmpty()) {
      return ad;
    }
    refuseOther(given, "User", user);
    refuseOther(given, "OsUser", user);
    if (!version.isBefore(24, 8, 0)) {
      ad.set("HasJobAd", true); // Else a keyword job's starter would not be sent the User.
    }
    return ad.set("User", user);
  }

  private static void refuseOther(ClassAd job, String attribute, String user) {
    String named = job.string(attribute).orElse(user);
    if (!UserNames.withoutDomain(named).equals(UserNames.withoutDomain(user))) {
      throw new CodException(
          Reason.INVALID_AD,
          "The job ad's "
              + attribute
              + " is '"
              + named
              + "', but the startd knows you as '"
              + user
              + "'. A job runs as the claim's owner: remove that attribute.");
    }
  }
}
