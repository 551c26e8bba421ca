package org.condorcod.internal.security.auth;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.internal.security.auth.AuthMethod.Accepted;
import org.condorcod.internal.security.auth.AuthMethod.Outcome;
import org.condorcod.internal.security.auth.AuthMethod.Rejected;
import org.condorcod.internal.security.auth.AuthMethod.Server;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Failures;
import org.jspecify.annotations.Nullable;

/**
 * Tries the daemon's methods in order, on one connection, until one succeeds (authentication.cpp).
 */
public final class Authentication {
  private static final Log LOG = Log.of(Authentication.class);

  /** The method that worked. */
  public record Success(Method method, Accepted outcome) {}

  private final AllowedMethods allowed;
  private final Channel channel;
  private final Server server;
  private final Map<Method, String> failures = new LinkedHashMap<>();

  /** Prepares to authenticate on that channel. */
  public Authentication(AllowedMethods allowed, Channel channel, Server server) {
    this.allowed = allowed;
    this.channel = channel;
    this.server = server;
  }

  /**
   * Empty if every method failed, and the daemon is ready to go on without authentication.
   *
   * @param offered the methods that the daemon accepts, in its order
   * @param first a method to try before the others, if the daemon accepts it
   */
  public Optional<Success> run(List<Method> offered, @Nullable Method first, boolean required) {
    Success success = first != null && offered.contains(first) ? tryMethod(first) : null;
    // In the enum's order: the signing key gives a name, and so comes before SSL and ANONYMOUS.
    Set<Method> lastResorts = EnumSet.noneOf(Method.class);
    for (Method method : offered) {
      if (success == null && method != first) {
        if (allowed.contains(method) && allowed.get(method).isLastResort(server)) {
          lastResorts.add(method);
        } else {
          success = tryMethod(method);
        }
      }
    }
    for (Method method : lastResorts) {
      success = success == null ? tryMethod(method) : success;
    }
    if (success == null) {
      if (required) {
        throw failure();
      }
      propose(0);
    }
    return Optional.ofNullable(success);
  }

  private @Nullable Success tryMethod(Method method) {
    Outcome outcome = attempt(method);
    if (outcome instanceof Accepted accepted) {
      LOG.debug(() -> "Authenticated by " + method);
      return new Success(method, accepted);
    }
    String why = ((Rejected) outcome).why();
    LOG.debug(() -> method + ": " + why);
    failures.put(method, why);
    return null;
  }

  /** Methods are proposed one at a time, so that no credential is read before it is needed. */
  private Outcome attempt(Method method) {
    if (!method.supported()) {
      return new Rejected("this client does not have it");
    }
    if (!allowed.contains(method)) {
      return new Rejected(allowed.whyNot());
    }
    AuthMethod implementation = allowed.get(method);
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
  public CodException unmapped(Method method, String user) {
    failures.put(
        method,
        "the daemon maps us to "
            + user
            + ", which is not a user; "
            + (method == Method.SSL
                ? "set AUTH_SSL_CLIENT_CERTFILE and AUTH_SSL_CLIENT_KEYFILE to a certificate that its CERTIFICATE_MAPFILE maps"
                : "its CERTIFICATE_MAPFILE must map us to one"));
    return failure();
  }

  private CodException failure() {
    DaemonVersion version = server.version();
    boolean predatesTokens = version.major() > 0 && !version.isAtLeast(8, 9);
    if (predatesTokens && allowed.hasGivenTokens()) {
      return failure(
              "This startd predates tokens: it runs HTCondor "
                  + version.major()
                  + "."
                  + version.minor()
                  + ", and tokens came with 8.9. Give no token, so that the other methods are tried.")
          .withDetail(Detail.DAEMON_PREDATES_TOKENS);
    }
    if (failures.keySet().stream().noneMatch(Method::supported)) {
      return failure(
          "The daemon accepts no method that this client has. Ask its administrator to add another"
              + " one, such as SSL, to its SEC_DEFAULT_AUTHENTICATION_METHODS.");
    }
    return failure(
        predatesTokens
            ? "Fix one of these."
            : "Fix one of these, or ask the daemon's administrator for a token.");
  }

  private CodException failure(String nextStep) {
    return new CodException(
        Reason.AUTHENTICATION_FAILED,
        "Cannot authenticate with " + server.address() + "." + failures() + "\n" + nextStep);
  }

  /** A line for each method that has not worked, each after a line break. */
  public String failures() {
    StringBuilder lines = new StringBuilder();
    failures.forEach((method, why) -> lines.append("\n  " + method + ": " + why));
    return lines.toString();
  }
}
