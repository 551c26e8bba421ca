package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.auth.AllowedMethods;
import org.condorcod.internal.security.auth.AuthMethod;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Protection;
import org.condorcod.internal.wire.RandomBytes;
import org.condorcod.testing.Pool;

/**
 * A handshake that offers no ECDH. A current startd then does what those before 9.9 always did: it
 * chooses the key, and wraps it with the secret of the authentication method.
 */
final class WithoutEcdh {
  private static final int SHARED_PORT_CONNECT = 75;
  private static final int DC_AUTHENTICATE = 60_010;

  private WithoutEcdh() {}

  /** Who we are to the startd, as it says under that key. */
  static String user(Pool pool, Method name, Config config, String tokens) throws IOException {
    AuthMethod method = new AllowedMethods(config, "UNUSED", tokens, true, Cod.RANDOM).get(name);
    var startd = DaemonAddress.parse(pool.startd());
    var socket = SocketChannel.open(new InetSocketAddress(startd.host(), startd.port()));
    try (var channel = new Channel(socket, Deadline.after(Duration.ofMinutes(1)))) {
      channel.putInt(SHARED_PORT_CONNECT);
      channel.putString(startd.sharedPortId().orElseThrow());
      channel.putString("test");
      channel.putInt(-1);
      channel.putInt(0);
      channel.endMessage();

      channel.putInt(DC_AUTHENTICATE);
      channel.putAd(offer(name));
      channel.endMessage();
      var server =
          new AuthMethod.Server(startd, channel.getAd(), Command.CA_AUTH_CMD, channel.deadline());
      channel.finishMessage();
      channel.putInt(name.bit());
      channel.endMessage();
      assertThat(channel.getInt()).isEqualTo(name.bit());
      channel.finishMessage();
      var accepted = (AuthMethod.Accepted) method.authenticate(channel, server);

      assertThat(channel.getInt()).as("a key follows").isEqualTo(1);
      channel.finishMessage();
      int length = (int) channel.getInt();
      assertThat(channel.getInt()).isEqualTo(Cipher.BLOWFISH.code());
      channel.getInt();
      byte[] key = Arrays.copyOf(accepted.unwrap(channel.getBytes((int) channel.getInt())), length);
      channel.finishMessage();
      channel.protect(new Protection(Cipher.BLOWFISH, key, true, true), new RandomBytes(null));
      return channel.getAd().string("User").orElseThrow();
    }
  }

  private static ClassAd offer(Method name) {
    return ClassAd.builder()
        .set("Command", Command.CA_AUTH_CMD.code())
        .set("RemoteVersion", "$CondorVersion: 23.9.6 2024-08-08 $")
        .set("NewSession", "YES")
        .set("Enact", "NO")
        .set("Authentication", "REQUIRED")
        .set("Encryption", "REQUIRED")
        .set("Integrity", "REQUIRED")
        .set("AuthMethods", name.wireName())
        .set("CryptoMethods", "BLOWFISH")
        .build();
  }
}
