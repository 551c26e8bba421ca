package org.condorcod.internal.security.auth;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import org.condorcod.Outcome;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.token.SigningKeys;
import org.condorcod.internal.security.token.Token;
import org.condorcod.internal.security.token.TokenFolders;
import org.condorcod.internal.security.token.TokenKeys;
import org.condorcod.internal.security.token.TokenSearch;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.RandomBytes;
import org.jspecify.annotations.Nullable;

/**
 * IDTOKENS (condor_auth_passwd.cpp). We send a token without its signature. The daemon signs it
 * again, and both sides then prove that they know the signature.
 */
final class TokenMethod implements AuthMethod {
  private static final Log LOG = Log.of(TokenMethod.class);

  private final Config config;
  private final TokenFolders folders;
  private final @Nullable String onlyTokens;
  private final RandomBytes random;

  /** With {@code onlyTokens}, the text of a token file, no folder and no signing key is read. */
  TokenMethod(Config config, @Nullable String onlyTokens, RandomBytes random) {
    this.config = config;
    this.folders = new TokenFolders(config);
    this.onlyTokens = onlyTokens;
    this.random = random;
  }

  @Override
  public String credential() {
    return onlyTokens != null
        ? onlyTokens
        : FileStamps.of(folders.folders())
            + FileStamps.of(new SigningKeys(config, random).places());
  }

  /** Without a token of the user's own, only the signing key is left. */
  @Override
  public boolean isLastResort(Server server) {
    return onlyTokens == null && search(server).found().isEmpty();
  }

  @Override
  public Optional<String> obstacle(Server server) {
    TokenSearch search = search(server);
    return choose(search, server).isPresent() ? Optional.empty() : Optional.of(noToken(search));
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    ChallengeResponse exchange = new ChallengeResponse(channel);
    TokenSearch search = search(server);
    Token token = choose(search, server).orElse(null);
    if (token == null) { // It has gone or expired since the method was proposed.
      exchange.withdraw("");
      return new Rejected(noToken(search));
    }
    String user = token.claims().subject();
    LOG.debug(() -> "IDTOKENS: using " + token + ", for " + user);
    return switch (exchange.run(user, token.signedText(), token.keys(), random)) {
      case PROVED ->
          new SharedSecret(
              TokenKeys.wrappingKey(exchange.serverNonce()),
              token.claims().scope().isEmpty()
                  ? ""
                  : token + " has a limited scope, which must include " + server.access());
      case DAEMON_REFUSED ->
          new Rejected(
              "the daemon refused "
                  + token
                  + ": it is revoked, too old, or signed with a key that the daemon cannot read."
                  + " Get a new one with condor_token_fetch or condor_token_request");
      case DAEMON_HAS_OTHER_SECRET ->
          new Rejected(
              "the daemon could not prove that it issued "
                  + token
                  + ": the token was altered, the signing key was replaced, or this is not the pool's"
                  + " daemon. Check the address, or get a new token");
    };
  }

  private Optional<Token> choose(TokenSearch search, Server server) {
    return search.found().isPresent() || onlyTokens != null
        ? search.found()
        : new SigningKeys(config, random)
            .makeToken(trustDomain(server), keyIds(server), server.poolUser(""));
  }

  private TokenSearch search(Server server) {
    TokenSearch search = new TokenSearch(trustDomain(server), keyIds(server), Instant.now());
    // A starter must see the same user as the startd did, and so the same token.
    search.prefer(server.needsUser() ? Command.Access.WRITE : server.access());
    if (onlyTokens != null) {
      search.look(onlyTokens, "the given file");
    } else {
      search.look(folders);
    }
    return search;
  }

  private static String trustDomain(Server server) {
    return server.policy().string("TrustDomain").orElse("");
  }

  private static List<String> keyIds(Server server) {
    List<String> keyIds = new ArrayList<>();
    StringTokenizer names =
        new StringTokenizer(server.policy().string("IssuerKeys").orElse(""), ", \t");
    while (names.hasMoreTokens()) {
      keyIds.add(names.nextToken());
    }
    return keyIds;
  }

  private static String noToken(TokenSearch search) {
    return "no token fits ("
        + search.reasons()
        + "). Get one with condor_token_fetch or condor_token_request";
  }
}
