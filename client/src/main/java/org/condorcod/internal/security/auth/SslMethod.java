package org.condorcod.internal.security.auth;

import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.ssl.SslExchange;
import org.condorcod.internal.security.ssl.SslFailure;
import org.condorcod.internal.security.ssl.SslSettings;
import org.condorcod.internal.wire.Channel;

/** SSL, with or without a client certificate. No TLS class is loaded until a daemon picks it. */
final class SslMethod implements AuthMethod {
  private final SslSettings settings;

  SslMethod(Config config) {
    this.settings = new SslSettings(config);
  }

  @Override
  public String credential() {
    return FileStamps.of(settings.places()) + settings.switches();
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    String host = server.address().alias().orElse(server.address().host());
    try {
      return new SharedSecret(SslExchange.run(channel, settings, host));
    } catch (SslFailure e) {
      return new Rejected(e.getMessage());
    }
  }
}
