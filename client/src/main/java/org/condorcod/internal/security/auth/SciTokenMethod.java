package org.condorcod.internal.security.auth;

import java.util.Optional;
import org.condorcod.Outcome;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.ssl.SslExchange;
import org.condorcod.internal.security.ssl.SslFailure;
import org.condorcod.internal.security.ssl.SslSettings;
import org.condorcod.internal.security.token.BearerTokenSearch;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.RandomBytes;

/**
 * SCITOKENS: the SSL method, and then a bearer token inside TLS (condor_auth_ssl.cpp). Whoever gets
 * the token can use it, so it is sent only after the daemon's certificate has been verified.
 */
final class SciTokenMethod implements AuthMethod {
  private static final Log LOG = Log.of(SciTokenMethod.class);

  private final Config config;
  private final SslSettings settings;
  private final RandomBytes random;

  SciTokenMethod(Config config, RandomBytes random) {
    this.config = config;
    this.settings = SslSettings.forBearerToken(config);
    this.random = random;
  }

  @Override
  public String credential() {
    return new BearerTokenSearch(config).token().orElse("")
        + FileStamps.of(settings.places())
        + settings.switches();
  }

  @Override
  public Optional<String> obstacle(Server server) {
    BearerTokenSearch search = new BearerTokenSearch(config);
    return search.token().isPresent() ? Optional.empty() : Optional.of(search.problem());
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    BearerTokenSearch search = new BearerTokenSearch(config);
    if (search.token().isEmpty()) { // It has gone or expired since the method was proposed.
      SslExchange.withdraw(channel);
      return new Rejected(search.problem());
    }
    try {
      SslExchange exchange = SslExchange.run(channel, settings, server.hostName(), random);
      LOG.debug(() -> "SCITOKENS: using " + search);
      return exchange.sendToken(search.token().get())
          ? new SharedSecret(
              exchange.secret(), search + " needs the scope condor:/" + server.access())
          : new Rejected(
              "the daemon refused "
                  + search
                  + ". The token must be complete, its audience must be in the daemon's SCITOKENS_SERVER_AUDIENCE, and the daemon's CERTIFICATE_MAPFILE must map its issuer and subject");
    } catch (SslFailure e) {
      return new Rejected("the token was not sent: " + e.getMessage());
    }
  }
}
