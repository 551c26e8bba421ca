package org.condorcod.internal.security.auth;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.condorcod.Outcome;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.token.KeyFile;
import org.condorcod.internal.security.token.TokenKeys;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.RandomBytes;

/** PASSWORD: both sides prove that they know the pool's password (condor_auth_passwd.cpp). */
final class PasswordMethod implements AuthMethod {
  private final Config config;
  private final RandomBytes random;

  PasswordMethod(Config config, RandomBytes random) {
    this.config = config;
    this.random = random;
  }

  @Override
  public String credential() {
    return FileStamps.of(List.of(file()));
  }

  @Override
  public Optional<String> obstacle(Server server) {
    try {
      KeyFile.password(file());
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(unreadable(e));
    }
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    ChallengeResponse exchange = new ChallengeResponse(channel);
    byte[] password;
    try {
      password = KeyFile.password(file());
    } catch (IOException e) {
      exchange.withdraw(null);
      return new Rejected(unreadable(e));
    }
    String user = server.poolUser(config.get("UID_DOMAIN").orElse(""));
    return switch (exchange.run(user, null, TokenKeys.ofPassword(password), random)) {
      case PROVED -> new SharedSecret(TokenKeys.wrappingKey(password, exchange.serverNonce()));
      case DAEMON_REFUSED ->
          new Rejected("the daemon cannot read its own SEC_PASSWORD_FILE; its log says why");
      case DAEMON_HAS_OTHER_SECRET ->
          new Rejected(
              "the daemon's password is not the one in "
                  + file()
                  + ". Copy the pool's file byte for byte, or write it with condor_store_cred -f: it is not plain text");
    };
  }

  private File file() {
    return new File(config.get("SEC_PASSWORD_FILE").orElse(""));
  }

  private static String unreadable(IOException e) {
    return e.getMessage() + ". Set SEC_PASSWORD_FILE to a copy of the pool's password file";
  }
}
