package org.condorcod.internal.security.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.bouncycastle.util.Arrays;
import org.condorcod.internal.security.token.TokenKeys;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Failures;
import org.condorcod.internal.wire.RandomBytes;
import org.jspecify.annotations.Nullable;

/**
 * The three messages of IDTOKENS and PASSWORD (condor_auth_passwd.cpp). The daemon proves first
 * that it knows the secret; only then do we send anything that depends on it.
 */
final class ChallengeResponse {
  private static final int OK = 0;
  private static final int ERROR = -1;
  private static final byte[] NOTHING = {};

  /** How the exchange ended. */
  enum Result {
    PROVED,
    DAEMON_REFUSED,
    DAEMON_HAS_OTHER_SECRET
  }

  private final Channel channel;
  private byte[] serverNonce = NOTHING;

  ChallengeResponse(Channel channel) {
    this.channel = channel;
  }

  /** Runs the exchange. {@code signedText} is a token without its signature; PASSWORD has none. */
  Result run(String user, @Nullable String signedText, TokenKeys keys, RandomBytes random) {
    byte[] nonce = random.next(TokenKeys.NONCE_BYTES);
    sendChallenge(OK, user, signedText, nonce);
    Reply reply = new Reply();
    if (reply.status != OK) {
      sendProof(ERROR, "", NOTHING, NOTHING);
      return Result.DAEMON_REFUSED;
    }
    byte[] expected = keys.serverProof(user, reply.server, nonce, reply.nonce);
    if (reply.nonce.length != TokenKeys.NONCE_BYTES
        || !Arrays.constantTimeAreEqual(expected, reply.proof)) {
      sendProof(ERROR, "", NOTHING, NOTHING);
      return Result.DAEMON_HAS_OTHER_SECRET;
    }
    serverNonce = reply.nonce;
    sendProof(OK, user, reply.nonce, keys.clientProof(user, reply.nonce));
    return Result.PROVED;
  }

  /** Gives up a method that was already agreed. The daemon still expects every message. */
  void withdraw(@Nullable String signedText) {
    sendChallenge(ERROR, "", signedText, NOTHING);
    new Reply();
    sendProof(ERROR, "", NOTHING, NOTHING);
  }

  /** The daemon's challenge, after a successful exchange. */
  byte[] serverNonce() {
    return serverNonce;
  }

  private void sendChallenge(int status, String user, @Nullable String signedText, byte[] nonce) {
    putStatusAndUser(status, user);
    if (signedText != null) {
      channel.putString(signedText);
    }
    putCounted(nonce);
    channel.endMessage();
  }

  private void sendProof(int status, String user, byte[] nonce, byte[] proof) {
    putStatusAndUser(status, user);
    putCounted(nonce);
    putCounted(proof);
    channel.endMessage();
  }

  private void putStatusAndUser(int status, String user) {
    channel.putInt(status);
    channel.putInt(user.getBytes(UTF_8).length);
    channel.putString(user);
  }

  private void putCounted(byte[] bytes) {
    channel.putInt(bytes.length);
    channel.putBytes(bytes);
  }

  /** The daemon's one message. Its echoes are dropped: the proof is checked with what we sent. */
  private final class Reply {
    final long status;
    final String server;
    final byte[] nonce;
    final byte[] proof;

    Reply() {
      status = channel.getInt();
      getName(); // ours
      server = getName();
      getCounted(); // our nonce
      nonce = getCounted();
      proof = getCounted();
      channel.finishMessage();
    }

    private String getName() {
      channel.getInt();
      return channel.getString();
    }

    private byte[] getCounted() {
      long length = channel.getInt();
      if (length < 0 || length > TokenKeys.NONCE_BYTES) {
        throw Failures.protocol(
            channel.peerAddress(), "sent an impossible length during authentication");
      }
      return channel.getBytes((int) length);
    }
  }
}
