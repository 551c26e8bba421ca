package org.condorcod.internal.security.auth;

import java.util.Optional;
import org.condorcod.Outcome;
import org.condorcod.internal.wire.Channel;

/** ANONYMOUS: the daemon lets us in without a name (condor_auth_anonymous.cpp). */
final class AnonymousMethod implements AuthMethod {
  @Override
  public Optional<String> obstacle(Server server) {
    return server.needsUser()
        ? Optional.of("it allows only reading, and this command needs a user")
        : Optional.empty();
  }

  @Override
  public boolean isLastResort(Server server) {
    return true;
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    long verdict = channel.getInt();
    channel.finishMessage();
    return verdict != 0
        ? Unkeyed.ACCEPTED
        : new Rejected("the daemon refused it; its log says why");
  }

  @Override
  public String credential() {
    return "";
  }
}
