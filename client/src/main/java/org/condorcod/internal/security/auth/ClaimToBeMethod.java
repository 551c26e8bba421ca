package org.condorcod.internal.security.auth;

import org.condorcod.Outcome;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.wire.Channel;

/** CLAIMTOBE: we say who we are, and the daemon believes it (condor_auth_claim.cpp). */
final class ClaimToBeMethod implements AuthMethod {
  private static final int YES = 1;

  private final Config config;

  ClaimToBeMethod(Config config) {
    this.config = config;
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    channel.putInt(YES);
    channel.putString(credential());
    channel.endMessage();
    long verdict = channel.getInt();
    channel.finishMessage();
    return verdict == YES
        ? Unkeyed.ACCEPTED
        : new Rejected("the daemon did not accept the name " + credential());
  }

  /** The name that we claim. Given no domain, the daemon adds its own. */
  @Override
  public String credential() {
    String user = config.get("SEC_CLAIMTOBE_USER").orElse(System.getProperty("user.name"));
    return config.bool("SEC_CLAIMTOBE_INCLUDE_DOMAIN", true)
        ? config.get("UID_DOMAIN").map(domain -> user + "@" + domain).orElse(user)
        : user;
  }
}
