package org.condorcod.internal.security;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.security.AuthMethod.Accepted;
import org.condorcod.internal.security.AuthMethod.Outcome;
import org.condorcod.internal.security.AuthMethod.Rejected;
import org.condorcod.internal.security.AuthMethod.Server;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Failures;

/**
 * Tries the daemon's methods in its order, on one connection, until one succeeds
 * (authentication.cpp).
 */
final class Authentication {
  private static final Log LOG = Log.of(Authentication.class);

  /** The method that worked. */
  record Success(Method method, Accepted outcome) {}

  private final Policy policy;
  private final Channel channel;
  private final Server server;
  private final Map<Method, String> failures = new LinkedHashMap<>();

  Authentication(Policy policy, Channel channel, Server server) {
    this.policy = policy;
    this.channel = channel;
    this.server = server;
  }

  /** Empty if every method failed, and the daemon is ready to go on without. */
  Optional<Success> run(boolean required) {
    for (Method method : offered()) {
      Outcome outcome = attempt(method);
      if (outcome instanceof Accepted accepted) {
        LOG.debug(() -> "Authenticated by " + method);
        return Optional.of(new Success(method, accepted));
      }
      String why = ((Rejected) outcome).why();
      LOG.debug(() -> method + ": " + why);
      failures.put(method, why);
    }
    if (required) {
      throw failure();
    }
    propose(0);
    return Optional.empty();
  }

  private List<Method> offered() {
    List<String> names = Opening.items(server.policy(), "AuthMethodsList");
    List<Method> methods = new ArrayList<>();
    for (String name : names.isEmpty() ? Opening.items(server.policy(), "AuthMethods") : names) {
      Optional<Method> method = Method.named(name);
      if (method.isPresent() && !methods.contains(method.get())) {
        methods.add(method.get());
      }
    }
    return methods;
  }

  /** Methods are proposed one at a time, so that no credential is read before it is needed. */
  private Outcome attempt(Method method) {
    if (!method.supported()) {
      return new Rejected("this client does not have it");
    }
    if (!policy.allows(method)) {
      return new Rejected(policy.whyNot());
    }
    AuthMethod implementation = policy.implementation(method);
    Optional<String> obstacle = implementation.obstacle(server);
    if (obstacle.isPresent()) {
      return new Rejected(obstacle.get());
    }
    LOG.debug(() -> "Trying " + method);
    return propose(method.bit())
        ? implementation.authenticate(channel, server)
        : new Rejected("the daemon lists it, but cannot use it; its log says why");
  }

  private boolean propose(int bit) {
    channel.putInt(bit);
    channel.endMessage();
    long chosen = channel.getInt();
    channel.finishMessage();
    if (chosen != bit && chosen != 0) {
      throw Failures.protocol(
          channel.peerAddress(), "chose an authentication method that we did not propose");
    }
    return chosen != 0;
  }

  /** The failure for a method that worked, but gave us no name under which to hold a claim. */
  CodException unmapped(Method method, String user) {
    failures.put(
        method,
        "the daemon takes us for "
            + user
            + ", who is no user; "
            + (method == Method.SSL
                ? "set AUTH_SSL_CLIENT_CERTFILE and AUTH_SSL_CLIENT_KEYFILE to a certificate that its CERTIFICATE_MAPFILE maps"
                : "its CERTIFICATE_MAPFILE must map us to one"));
    return failure();
  }

  private CodException failure() {
    String nextStep =
        failures.keySet().stream().anyMatch(Method::supported)
            ? "\nMend one of these, or ask the daemon's administrator for a token."
            : "\nThe daemon accepts no method that this client has. Ask its administrator to add"
                + " IDTOKENS, SSL or FS to its SEC_DEFAULT_AUTHENTICATION_METHODS.";
    return new CodException(
        Reason.AUTHENTICATION_FAILED,
        "Cannot authenticate with " + server.address() + "." + failures() + nextStep);
  }

  /** A line for each method that has not worked, each after a line break. */
  String failures() {
    StringBuilder lines = new StringBuilder();
    failures.forEach((method, why) -> lines.append("\n  " + method + ": " + why));
    return lines.toString();
  }
}
