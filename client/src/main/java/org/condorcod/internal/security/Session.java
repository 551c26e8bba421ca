package org.condorcod.internal.security;

import java.util.Set;
import org.condorcod.internal.security.auth.DaemonVersion;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.security.crypto.Keys;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Protection;
import org.condorcod.internal.wire.RandomBytes;
import org.jspecify.annotations.Nullable;

/** A security session: what it takes to skip authentication on a later connection. */
public final class Session {
  private final String id;
  private final @Nullable Protection protection;
  private final Peer peer;
  private final Set<Command> commands;
  private final long expiresAtMillis;

  private byte @Nullable [] credential;
  private volatile long lastAliveNanos = System.nanoTime();

  Session(
      String id,
      @Nullable Protection protection,
      String user,
      String version,
      String method,
      Set<Command> commands,
      long expiresAtMillis) {
    this.id = id;
    this.protection = protection;
    this.commands = commands;
    this.expiresAtMillis = expiresAtMillis;
    this.peer =
        protection == null
            ? new Peer(user, version, method, "", false, false)
            : new Peer(
                user,
                version,
                method,
                protection.cipher().wireName(),
                protection.encrypted(),
                protection.integrity());
  }

  public String id() {
    return id;
  }

  @Nullable Protection protection() {
    return protection;
  }

  public Peer peer() {
    return peer;
  }

  public Set<Command> commands() {
    return commands;
  }

  /** On the wall clock, since sessions outlive the process. The daemon keeps them 20 s longer. */
  long expiresAtMillis() {
    return expiresAtMillis;
  }

  public boolean expired() {
    return System.currentTimeMillis() >= expiresAtMillis;
  }

  public boolean serves(Command command) {
    return commands.contains(command) && !expired();
  }

  /** Whether the daemon will say if it knows the session. Before 9.9 it can only hang up. */
  public boolean confirmable() {
    return DaemonVersion.parse(peer.version()).isAtLeast(9, 9);
  }

  /**
   * A digest of the credential behind this session. It is taken once, when the session is made or
   * loaded, so that a later credential is never mistaken for it.
   */
  synchronized byte[] credential(Policy policy) {
    if (credential == null) {
      Method method = Method.named(peer.method()).filter(policy.methods()::contains).orElse(null);
      credential = Keys.sha256(method == null ? "" : policy.methods().get(method).credential());
    }
    return credential;
  }

  /** Notes that the daemon has just shown that it knows the session. */
  public void seenAlive() {
    lastAliveNanos = System.nanoTime();
  }

  public boolean seenAliveSince(long nanos) {
    return lastAliveNanos - nanos > 0;
  }

  void protect(Channel channel, RandomBytes random) {
    if (protection != null) {
      channel.protect(protection, random);
    }
  }
}
