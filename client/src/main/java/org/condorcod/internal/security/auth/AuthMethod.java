package org.condorcod.internal.security.auth;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Blocking;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;

/**
 * The client's side of one authentication method. An instance serves many threads at once, and is
 * cheap to make: it reads no credential until it is asked to.
 */
public interface AuthMethod {
  /**
   * The daemon to authenticate with.
   *
   * @param address its address as the caller gave it, whichever route led there
   * @param policy its answer to our offer, with {@code TrustDomain}, {@code IssuerKeys} and {@code
   *     RemoteVersion} where it sent them
   * @param command the command that the session is for
   */
  record Server(DaemonAddress address, ClassAd policy, Command command, Deadline deadline) {
    /** The name that its certificate or its Kerberos key should have. */
    String hostName() {
      return address.alias().orElse(address.host());
    }

    DaemonVersion version() {
      return DaemonVersion.parse(policy.string("RemoteVersion").orElse(""));
    }

    Command.Access access() {
      return command.access();
    }

    /** Whether the command acts on a claim or a job, and so depends on who we are. */
    boolean needsUser() {
      return command == Command.CA_AUTH_CMD || command.isForStarter();
    }

    /** The name that it gives to whoever has the pool's password or signing key. */
    String poolUser(String domain) {
      return version().isAtLeast(23, 9) ? "condor@password" : "condor_pool@" + domain;
    }
  }

  /** How an attempt ended. In both cases the connection can still be used. */
  sealed interface Outcome {}

  /** The daemon knows who we are. */
  non-sealed interface Accepted extends Outcome {
    /**
     * Recovers a session key that a daemon without ECDH (before 9.9) chose, and wrapped with the
     * secret of this attempt. The result may have padding at its end.
     */
    byte[] unwrap(byte[] wrappedKey);

    /** A phrase on how the credential may limit our access, for when it is denied; or empty. */
    default String limits() {
      return "";
    }
  }

  /**
   * One side did not accept the other; the next method may do better.
   *
   * @param why the cause and the next step, as a phrase that follows "METHOD: ", with no secret
   */
  record Rejected(String why) implements Outcome {}

  /** The outcome of a method that shares no secret, and so gets its key in the clear. */
  enum Unkeyed implements Accepted {
    ACCEPTED;

    @Override
    public byte[] unwrap(byte[] wrappedKey) {
      return wrappedKey;
    }
  }

  /**
   * Why the method cannot work with that daemon, as for {@link Rejected}, if that is known without
   * trying. It is then not proposed.
   */
  default Optional<String> obstacle(Server server) {
    return Optional.empty();
  }

  /**
   * Whether the method would not give the user's own name, but none or the pool's. It is then tried
   * after all others.
   */
  default boolean isLastResort(Server server) {
    return false;
  }

  /**
   * Runs the method's own messages, once both sides have agreed on it. Throws only where the
   * connection is of no further use.
   */
  Outcome authenticate(Channel channel, Server server);

  /**
   * Text that changes whenever the credential does, or what it trusts. A saved session is used only
   * while this stays the same. It may hold secrets: only its digest is kept.
   */
  String credential();

  /**
   * Runs work that waits for another server, such as a KDC. It leaves time for another method: by
   * default a daemon allows 20 s for all of them.
   */
  static <T> T waitFor(String server, Deadline deadline, Callable<T> work) throws IOException {
    Deadline share = deadline.half().atMost(Duration.ofSeconds(15));
    return Blocking.call(share, server + " did not answer in time", () -> {}, work);
  }
}
