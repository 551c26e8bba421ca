package org.condorcod.internal.doctor;

import java.util.Optional;
import org.condorcod.Finding;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.UserNames;

/** What to change, on this machine or the startd's, when a step of the {@link Doctor} fails. */
final class Remedies {
  static final String UNMAPPED =
      "On the startd, map your certificate's subject to a user in CERTIFICATE_MAPFILE; here, name"
          + " the certificate in AUTH_SSL_CLIENT_CERTFILE and AUTH_SSL_CLIENT_KEYFILE. Or use a"
          + " token.";

  private Remedies() {}

  /** The advice for that failure. {@code user} is our name at the startd, or empty. */
  static String of(CodException failure, Finding.Step step, String user) {
    if (!failure.claimsLeft().isEmpty()) {
      return "Run this again. The trial claim may be left until its lease of 30 seconds ends: "
          + String.join(", ", failure.claimsLeft());
    }
    if (step == Finding.Step.CONFIGURATION) {
      return "Correct that setting, or override it with the variable _CONDOR_<NAME>.";
    }
    Reason reason = failure.reason();
    return switch (reason) {
      case AUTHENTICATION_FAILED ->
          failure.detail().equals(Optional.of(Detail.DAEMON_PREDATES_TOKENS))
              ? "Run this on the startd's own machine, or use a method that both sides have, such as KERBEROS or SSL."
              : "On the startd's own machine FS needs nothing. From elsewhere, have its administrator run"
                  + " `condor_token_create -identity USER@DOMAIN`, and put the token in"
                  + " ~/.condor/tokens.d or give it to the client.";
      case SECURITY_MISMATCH ->
          "Make the SEC_CLIENT_ and SEC_DEFAULT_ settings here agree with the startd's SEC_WRITE_"
              + " and SEC_DEFAULT_ ones: AUTHENTICATION_METHODS, CRYPTO_METHODS, ENCRYPTION and"
              + " INTEGRITY.";
      case NOT_AUTHORIZED ->
          "On that daemon's machine, have ALLOW_READ and ALLOW_WRITE admit you and no DENY_ setting"
              + " shut you out; then run condor_reconfig. Claims need WRITE, and listing and job"
              + " control need READ. A token must not be limited to less.";
      case NOT_COD_USER ->
          user.contains("@unmapped")
              ? UNMAPPED
              : "On the startd's machine, set `VALID_COD_USERS = $(VALID_COD_USERS), "
                  + (user.isEmpty() ? "USER" : UserNames.withoutDomain(user))
                  + "` and run condor_reconfig.";
      case DAEMON_NOT_FOUND, INVALID_ADDRESS, NO_MATCHING_SLOT ->
          "See what `condor_status -af Name MyAddress` lists, and make one of those the target."
              + " If it is in another pool, set COLLECTOR_HOST or name that pool.";
      case JOB_NOT_STARTED ->
          failure.detail().equals(Optional.of(Detail.WOULD_KILL_A_JOB))
              ? "On the startd's machine, set `STARTD.CGROUP_ALL_DAEMONS = false` and restart it. Until then, jobs run only on free slots."
              : "Read StarterLog.cod there. If it finds no user, have the administrator make a local account '"
                  + UserNames.withoutDomain(user)
                  + "', or authenticate as a user who has one. A COD job runs under no other account.";
      case UNREACHABLE, TIMEOUT ->
          "Check that HTCondor runs there and that the firewall lets this machine in. A startd"
              + " behind a NAT needs CCB_ADDRESS; on its own network, set PRIVATE_NETWORK_NAME here.";
      default -> "Read the StartLog on the startd's machine, with STARTD_DEBUG = D_SECURITY.";
    };
  }
}
