package org.condorcod.internal.security.auth;

import org.condorcod.Outcome;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.ssl.SslExchange;
import org.condorcod.internal.security.ssl.SslFailure;
import org.condorcod.internal.security.ssl.SslSettings;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.RandomBytes;

/** SSL, with or without a client certificate. No TLS class is loaded until a daemon picks it. */
final class SslMethod implements AuthMethod {
  private final SslSettings settings;
  private final RandomBytes random;

  SslMethod(Config config, RandomBytes random) {
    this.random = random;
    this.settings = new SslSettings(config);
  }

  @Override
  public String credential() {
    return FileStamps.of(settings.places()) + settings.switches();
  }

  @Override
  public boolean isLastResort(Server server) {
    return !settings.namesCertificate();
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    try {
      return new SharedSecret(
          SslExchange.run(channel, settings, server.hostName(), random).secret());
    } catch (SslFailure e) {
      return new Rejected(e.getMessage());
    }
  }
}
