package org.condorcod.internal.security.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.Cod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The parts of Kerberos that a real KDC and startd do not show. */
class KerberosTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void readsKrb5ConfAsSitesWriteIt(String lineEnd) throws IOException {
    Krb5Conf conf =
        conf(
            """
            includedir /nonexistent/
            [libdefaults]
            ;  dns_lookup_kdc = true
            \tdns_lookup_kdc=False
              dns_lookup_kdc = true
              default_ccache_name\u00a0= "FILE:/a b"
            [realms]
              A.TEST =
              {
                kdc = one.a.test:88 # the main one
                auth_to_local_names = {
                  kdc = wrong
                }
                kdc = two.a.test
              }*
              B.TEST = {
                kdc = b.test
              }
            [domain_realm]
              .a.test = A.TEST
              b.a.test = B.TEST
            """
                .replace("\n", lineEnd));
    assertThat(conf.findsKdcsInDns()).isFalse();
    assertThat(conf.setting("default_ccache_name")).contains("FILE:/a b");
    assertThat(conf.kdcs("A.TEST")).containsExactly("one.a.test:88", "two.a.test");
    assertThat(conf.kdcs("B.TEST")).containsExactly("b.test");
    assertThat(conf.realmOf("ep.x.a.test")).contains("A.TEST");
    assertThat(conf.realmOf("ep.b.a.test")).contains("B.TEST");
    assertThat(conf.realmOf("ep.test")).isEmpty();
  }

  @Test
  void fileThatIncludesItselfIsAnError() {
    assertThatThrownBy(() -> conf("include " + folder.resolve("krb5.conf")))
        .hasMessageContaining("includes itself");
  }

  @Test
  void findsKdcsInDnsByPriority() throws Exception {
    ExecutorService thread = Executors.newSingleThreadExecutor();
    try (DatagramSocket dns = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      Future<List<String>> kdcs =
          thread.submit(() -> KdcRecords.lookUp("dns://127.0.0.1:" + dns.getLocalPort(), "A.TEST"));
      DatagramPacket packet = new DatagramPacket(new byte[512], 512);
      dns.setSoTimeout(Cod.soon().timeoutMillis());
      dns.receive(packet);
      assertThat(new String(packet.getData(), UTF_8)).contains("_kerberos\4_tcp\1A\4TEST");
      ByteBuffer reply = ByteBuffer.wrap(packet.getData()).position(packet.getLength());
      reply.putShort(2, (short) 0x8180).putShort(6, (short) 2);
      for (int priority : new int[] {20, 3}) {
        // The name of the question, SRV, IN, the time to live, and the record.
        reply.putShort((short) 0xc00c).putInt(0x00210001).putInt(60).putShort((short) 11);
        reply
            .putInt(priority << 16)
            .putShort((short) (800 + priority))
            .put("\3kdc\0".getBytes(UTF_8));
      }
      packet.setLength(reply.position());
      dns.send(packet);
      assertThat(kdcs.get()).containsExactly("kdc.:803", "kdc.:820");
    } finally {
      thread.shutdownNow();
    }
  }

  @Test
  void replyMustRepeatOurTimeUnderTheTicketsKey() throws IOException {
    Principal name = new Principal(List.of("ann"), "A.TEST");
    Ticket ticket =
        new Ticket(name, name, 18, new byte[32], Instant.MAX, Der.of(1).encode(), Duration.ZERO);
    ApRequest request = new ApRequest(ticket, null, Cod.RANDOM);
    byte[] sealed = Der.parse(request.encoded()).body().field(4).field(2).bytes();
    Der sent = Der.parse(ticket.key().decrypt(11, sealed)).body();

    byte[] good = reply(ticket.key(), sent.field(5), sent.field(4));
    request.checkReply(good);
    List<byte[]> bad = new ArrayList<>();
    bad.add(reply(ticket.key(), sent.field(5), Der.of(sent.field(4).number() + 1)));
    bad.add(reply(ticket.key(), Der.of(Instant.EPOCH), sent.field(4)));
    bad.add(reply(SessionKey.of(18, "k".repeat(32).getBytes(UTF_8)), sent.field(5), sent.field(4)));
    for (int length = 0; length < good.length; length++) {
      bad.add(Arrays.copyOf(good, length));
    }
    for (byte[] reply : bad) {
      assertThatThrownBy(() -> request.checkReply(reply)).isInstanceOf(KerberosException.class);
    }
  }

  @Test
  void keyThatIsNotAesIsExplained() {
    assertThatThrownBy(() -> SessionKey.of(23, new byte[16])).hasMessageContaining("only AES");
  }

  private static byte[] reply(SessionKey key, Der time, Der microseconds) {
    Der proof = key.encrypt(12, Der.fields(time, microseconds).asMessage(27), Cod.RANDOM);
    return Der.fields(Der.of(5), Der.of(15), proof).asMessage(15).encode();
  }

  private Krb5Conf conf(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("krb5.conf"), text);
    return new Krb5Conf(
        Config.load(Map.of("CONDOR_CONFIG", "ONLY_ENV", "KRB5_CONFIG", file.toString()), Map.of()));
  }
}
