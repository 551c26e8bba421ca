package org.condorcod.internal.security;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.security.auth.AuthMethod;
import org.condorcod.internal.security.auth.AuthMethod.Accepted;
import org.condorcod.internal.security.auth.Authentication;
import org.condorcod.internal.security.auth.Authentication.Success;
import org.condorcod.internal.security.auth.DaemonVersion;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.security.crypto.KeyExchange;
import org.condorcod.internal.security.crypto.Keys;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Failures;
import org.condorcod.internal.wire.Protection;
import org.jspecify.annotations.Nullable;

/**
 * Makes a new session on one connection: offer, answer, authentication, key and authorization
 * (condor_secman.cpp; the daemon's side is daemon_command.cpp).
 */
final class Negotiation {
  private static final Log LOG = Log.of(Negotiation.class);

  private final Policy policy;
  private final DaemonAddress to;
  private final Channel channel;
  private final Offer offer;
  private final KeyExchange keyExchange;
  private final long startMillis = System.currentTimeMillis();

  Negotiation(Policy policy, DaemonAddress to, Channel channel, Offer offer) {
    this.policy = policy;
    this.to = to;
    this.channel = channel;
    this.offer = offer;
    this.keyExchange = new KeyExchange(policy.random());
  }

  /** Sends the offer, and returns the daemon's answer. */
  Answer propose(HandshakeMode mode) {
    long seconds = policy.sessionDuration().toSeconds();
    LOG.debug(() -> "Offering " + to + " a new session: " + offer);
    mode.write(
        channel,
        offer.command(),
        offer
            .attributes()
            .set("SessionDuration", Long.toString(seconds))
            .set("SessionLease", seconds)
            .set("ECDHPublicKey", keyExchange.publicKey()));
    Answer answer = new Answer(channel.getAdMessage());
    LOG.debug(() -> "The daemon answers: " + answer);
    return answer;
  }

  /** Finishes the handshake after the daemon's answer, and turns on the agreed protection. */
  Session complete(Answer answer, @Nullable Method tryFirst) {
    answer.check(offer, policy, to);
    Cipher cipher = answer.cipher();
    if (cipher != null && !offer.ciphers().contains(cipher)) {
      throw policy.noCommonCipher("The daemon at " + Failures.name(to), cipher.wireName());
    }
    Authentication authentication =
        new Authentication(
            policy.methods(),
            channel,
            new AuthMethod.Server(to, answer.ad(), offer.command(), channel.deadline()));
    Success success = null;
    if (answer.authentication()) {
      boolean keyWithoutName =
          DaemonVersion.parse(answer.ad().string("RemoteVersion").orElse("")).isAtLeast(23, 10);
      Level wanted = keyWithoutName ? offer.authentication() : offer.authenticationBefore2310();
      boolean required = wanted == Level.REQUIRED || answer.ad().bool("AuthRequired").orElse(true);
      success = authentication.run(answer.methods(), tryFirst, required).orElse(null);
    }
    Protection protection = agreeOnKey(answer, success);
    if (protection != null) {
      channel.protect(protection, policy.random());
      LOG.debug(() -> "Agreed on a key: " + protection);
    }
    String method = success == null ? "" : success.method().name();
    ClassAd verdict = channel.getAdMessage();
    String user = verdict.string("User").orElse("");
    String code = verdict.string("ReturnCode").orElse("AUTHORIZED");
    LOG.debug(() -> "The daemon knows us as " + user + ": " + code);
    if (!code.equals("AUTHORIZED")) {
      throw code.equals("CMD_NOT_FOUND")
          ? HangUpDiagnosis.notServed(to, offer.command())
          : denied(user, success, authentication.failures());
    }
    if (success != null && offer.command() == Command.CA_AUTH_CMD && user.endsWith("@unmapped")) {
      throw authentication.unmapped(success.method(), user);
    }
    return new Session(
        verdict.string("Sid").orElse(""),
        protection,
        user,
        answer.ad().string("RemoteVersion").orElse(""),
        method,
        commands(verdict, success != null && success.method() != Method.ANONYMOUS),
        startMillis
            + 1000 * Math.min(policy.sessionDuration().toSeconds(), answer.lifetimeSeconds()));
  }

  private @Nullable Protection agreeOnKey(Answer answer, @Nullable Success success) {
    boolean encryption = answer.encryption();
    boolean integrity = answer.integrity();
    Cipher cipher = answer.cipher();
    byte[] key = success == null ? null : receiveKey(success.outcome(), cipher);
    Optional<String> peerKey = answer.ad().string("ECDHPublicKey");
    if (cipher != null && peerKey.isPresent()) {
      key = keyExchange.sessionKey(peerKey.get(), cipher);
    }
    if (cipher == null || key == null) {
      if (encryption || integrity) {
        throw Failures.protocol(
            channel.peerAddress(), "agreed to protect the session, with no key");
      }
      return null;
    }

    return new Protection(cipher, key, encryption, integrity);
  }

  /** After authentication a daemon says whether it has chosen a key, as those without ECDH do. */
  private byte @Nullable [] receiveKey(Accepted authentication, @Nullable Cipher cipher) {
    boolean hasKey = channel.getInt() != 0;
    channel.finishMessage();
    if (!hasKey) {
      return null;
    }
    long length = channel.getInt();
    long cipherCode = channel.getInt();
    channel.getInt(); // The key's own lifetime, which HTCondor never sets.
    byte[] key = authentication.unwrap(channel.getBytes((int) channel.getInt()));
    channel.finishMessage();
    if (cipher == null) {
      return null;
    }
    if (cipherCode != cipher.code() || length != Keys.length(cipher) || key.length < length) {
      throw Failures.protocol(channel.peerAddress(), "sent a key that does not fit its cipher");
    }
    return Arrays.copyOf(key, (int) length);
  }

  /** The daemon lists every command of the access level that it granted, and of those below. */
  private Set<Command> commands(ClassAd verdict, boolean authenticated) {
    Set<Command> commands = EnumSet.of(offer.command());
    List<String> valid = HandshakeMode.items(verdict, "ValidCommands");
    for (Command command : Command.values()) {
      if (valid.contains(Integer.toString(command.code()))
          && (authenticated || command != Command.CA_AUTH_CMD)) {
        commands.add(command);
      }
    }
    return commands;
  }

  private CodException denied(String user, @Nullable Success success, String failures) {
    String limits = success == null ? "" : success.outcome().limits();
    String level = offer.command().access().name();
    return new CodException(
        Reason.NOT_AUTHORIZED,
        "The daemon at "
            + Failures.name(to)
            + " denies "
            + level
            + " access to "
            + (user.isEmpty() ? "us" : user)
            + (success == null
                ? " (not authenticated)"
                : " (authenticated by " + success.method() + ")")
            + " from "
            + channel.localAddress().getAddress().getHostAddress()
            + ". Its administrator can add that identity to ALLOW_"
            + level
            + ", or take it out of DENY_"
            + level
            + (limits.isEmpty() ? "." : ". Note that " + limits + ".")
            + (failures.isEmpty() ? "" : " These methods failed:" + failures));
  }
}
