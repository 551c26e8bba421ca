package org.condorcod.internal.security.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Consumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.Cod;
import org.condorcod.internal.security.auth.AuthMethod.Outcome;
import org.condorcod.internal.security.auth.AuthMethod.Rejected;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.wire.Channel;
import org.junit.jupiter.api.Test;

/** Daemons that do not keep to the exchange. {@link SslIT} has those that do. */
class SslMethodTest {
  private static final int RECEIVING = 2;
  private static final int QUITTING = 3;
  private static final int HOLDING = 4;

  @Test
  void bytesThatAreNotTlsEndTheMethodButNotTheConnection() throws IOException {
    Outcome outcome =
        afterHello(
            channel -> {
              send(channel, RECEIVING, "HTTP/1.1 400 Bad Request".getBytes(UTF_8));
              assertThat(ByteBuffer.wrap(ScriptedDaemon.message(channel)).getLong())
                  .isEqualTo(QUITTING);
            });

    assertThat(((Rejected) outcome).why()).startsWith("TLS failed");
  }

  @Test
  void sayingThatTheHandshakeIsDoneDoesNotSkipIt() {
    Consumer<Channel> script =
        channel -> {
          while (true) {
            send(channel, HOLDING, new byte[0]);
            ScriptedDaemon.message(channel);
          }
        };

    var e = catchThrowableOfType(CodException.class, () -> afterHello(script));
    assertThat(e.reason()).isEqualTo(Reason.PROTOCOL_ERROR);
  }

  @Test
  void handshakeIsLimited() {
    Consumer<Channel> script =
        channel -> {
          channel.putInt(RECEIVING);
          channel.putInt(Limits.TLS_HANDSHAKE_BYTES + 1);
          channel.endMessage();
        };

    var e = catchThrowableOfType(CodException.class, () -> afterHello(script));
    assertThat(e.reason()).isEqualTo(Reason.LIMIT_EXCEEDED);
  }

  private static Outcome afterHello(Consumer<Channel> script) throws IOException {
    return ScriptedDaemon.authenticate(
        new SslMethod(Config.load(Map.of("CONDOR_CONFIG", "ONLY_ENV"), Map.of()), Cod.RANDOM),
        channel -> {
          channel.putInt(0);
          channel.endMessage();
          ScriptedDaemon.message(channel);
          ScriptedDaemon.message(channel);
          script.accept(channel);
        });
  }

  private static void send(Channel channel, int status, byte[] records) {
    channel.putInt(status);
    channel.putInt(records.length);
    channel.putBytes(records);
    channel.endMessage();
  }
}
