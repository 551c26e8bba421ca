package org.condorcod.internal.security.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import org.bouncycastle.util.Arrays;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.token.Token;
import org.condorcod.internal.security.token.TokenFolders;
import org.condorcod.internal.security.token.TokenKeys;
import org.condorcod.internal.security.token.TokenSearch;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Failures;
import org.condorcod.internal.wire.RandomBytes;
import org.jspecify.annotations.Nullable;

/**
 * IDTOKENS (condor_auth_passwd.cpp). We send a token without its signature. The daemon signs it
 * anew and proves that it could; only then do we send anything that the signature went into.
 */
final class TokenMethod implements AuthMethod {
  private static final Log LOG = Log.of(TokenMethod.class);
  private static final int OK = 0;
  private static final int ERROR = -1;
  private static final byte[] NOTHING = {};

  private final TokenFolders folders;
  private final @Nullable String onlyTokens;
  private final RandomBytes random;

  /** With {@code onlyTokens}, the text of a token file, no folder is looked at. */
  TokenMethod(Config config, @Nullable String onlyTokens, RandomBytes random) {
    this.random = random;
    this.folders = new TokenFolders(config);
    this.onlyTokens = onlyTokens;
  }

  @Override
  public String credential() {
    return onlyTokens != null ? onlyTokens : FileStamps.of(folders.folders());
  }

  @Override
  public Optional<String> obstacle(Server server) {
    TokenSearch search = search(server);
    return search.found().isPresent() ? Optional.empty() : Optional.of(noToken(search));
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    TokenSearch search = search(server);
    if (search.found().isEmpty()) { // it has gone or expired since it was proposed
      sendChallenge(channel, ERROR, "", "", NOTHING);
      new Reply(channel);
      return giveUp(channel, noToken(search));
    }
    Token token = search.found().get();
    String user = token.claims().subject();
    LOG.debug(() -> "IDTOKENS: using " + token + ", for " + user);
    byte[] nonce = random.next(TokenKeys.NONCE_BYTES);
    sendChallenge(channel, OK, user, token.signedText(), nonce);
    TokenKeys keys = token.keys();

    Reply reply = new Reply(channel);
    if (reply.status != OK) {
      return giveUp(
          channel,
          "the daemon refused "
              + token
              + ": it is revoked, too old, or signed with a key that the daemon cannot read."
              + " Get a new one with condor_token_fetch or condor_token_request");
    }
    byte[] expected = keys.serverProof(user, reply.server, nonce, reply.nonce);
    if (reply.nonce.length != TokenKeys.NONCE_BYTES
        || !Arrays.constantTimeAreEqual(expected, reply.proof)) {
      return giveUp(
          channel,
          "the daemon could not prove that it issued "
              + token
              + ": the token was altered, the signing key was replaced, or this is not the pool's"
              + " daemon. Check the address, or get a new token");
    }
    sendProof(channel, OK, user, reply.nonce, keys.clientProof(user, reply.nonce));
    return new SharedSecret(TokenKeys.wrappingKey(reply.nonce));
  }

  private TokenSearch search(Server server) {
    List<String> keyIds = new ArrayList<>();
    StringTokenizer names =
        new StringTokenizer(server.policy().string("IssuerKeys").orElse(""), ", \t");
    while (names.hasMoreTokens()) {
      keyIds.add(names.nextToken());
    }
    String trustDomain = server.policy().string("TrustDomain").orElse("");
    TokenSearch search = new TokenSearch(trustDomain, keyIds, Instant.now());
    if (onlyTokens != null) {
      search.look(onlyTokens, "the given file");
    } else {
      search.look(folders);
    }
    return search;
  }

  private static String noToken(TokenSearch search) {
    return "no token fits ("
        + search.reasons()
        + "). Get one with condor_token_fetch or condor_token_request";
  }

  /** The daemon waits for our second message, whatever came of the first. */
  private static Rejected giveUp(Channel channel, String why) {
    sendProof(channel, ERROR, "", NOTHING, NOTHING);
    return new Rejected(why);
  }

  private static void sendChallenge(
      Channel channel, int status, String user, String signedText, byte[] nonce) {
    putStatusAndUser(channel, status, user);
    channel.putString(signedText);
    putCounted(channel, nonce);
    channel.endMessage();
  }

  private static void sendProof(
      Channel channel, int status, String user, byte[] serverNonce, byte[] proof) {
    putStatusAndUser(channel, status, user);
    putCounted(channel, serverNonce);
    putCounted(channel, proof);
    channel.endMessage();
  }

  private static void putStatusAndUser(Channel channel, int status, String user) {
    channel.putInt(status);
    channel.putInt(user.getBytes(UTF_8).length);
    channel.putString(user);
  }

  private static void putCounted(Channel channel, byte[] bytes) {
    channel.putInt(bytes.length);
    channel.putBytes(bytes);
  }

  /** The daemon's one message. Its echoes are dropped: the proof is checked with what we sent. */
  private static final class Reply {
    final long status;
    final String server;
    final byte[] nonce;
    final byte[] proof;

    Reply(Channel channel) {
      status = channel.getInt();
      getName(channel); // ours
      server = getName(channel);
      getCounted(channel); // our nonce
      nonce = getCounted(channel);
      proof = getCounted(channel);
      channel.finishMessage();
    }

    private static String getName(Channel channel) {
      channel.getInt();
      return channel.getString();
    }

    private static byte[] getCounted(Channel channel) {
      long length = channel.getInt();
      if (length < 0 || length > TokenKeys.NONCE_BYTES) {
        throw Failures.protocol(channel.peerAddress(), "sent an impossible length in IDTOKENS");
      }
      return channel.getBytes((int) length);
    }
  }
}
