package org.condorcod.cli.gateway;

import static io.grpc.Status.Code.UNAUTHENTICATED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Needs("openssl")
class TlsTest {
  private static final String EC = "ec -pkeyopt ec_paramgen_curve:P-256";

  private final String token = BearerToken.generate().strip();
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"rsa:2048", EC})
  void servesOnlyOverTlsAndStillDemandsTheToken(String algorithm) throws IOException {
    Endpoint.Tls tls = certify("host", algorithm);
    try (StubStartd stub = StubStartd.start();
        CodClient cod = stub.client().build();
        Gateway server =
            Gateway.start(
                Endpoint.parse("0", tls),
                TestGateway.bearer(token),
                new Backend(cod, Target.address(stub.address()), Await.PATIENCE, line -> {}));
        Rpc trusting = trusting(tls, server);
        Rpc distrusting = trusting(certify("other", EC), server);
        Rpc plain = Rpc.plain(server.address(), token)) {
      assertThat(Rpc.codeOf(plain::request)).isEqualTo(UNAVAILABLE);
      assertThat(Rpc.codeOf(distrusting::request)).isEqualTo(UNAVAILABLE);
      assertThat(Rpc.codeOf(trusting.anonymous()::request)).isEqualTo(UNAUTHENTICATED);
      assertThat(stub.claims()).isEmpty();
      assertThat(trusting.release(trusting.request().getClaimId())).isTrue();
    }
  }

  @Test
  void onlyLoopbackMayDoWithoutTls() {
    var tls = new Endpoint.Tls(dir, dir);
    for (String open : List.of("0.0.0.0:1", "[::]:1", "192.0.2.1:1", "[::ffff:192.0.2.1]:1")) {
      assertThatThrownBy(() -> Endpoint.parse(open, null)).hasMessageContaining("needs TLS");
      assertThat(Endpoint.parse(open, tls).tls()).isSameAs(tls);
    }
    for (String closed : List.of("1", "localhost:1", "127.0.0.2:1", "[::1]:1")) {
      assertThat(Endpoint.parse(closed, null).address().getAddress().isLoopbackAddress()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", ":1", "localhost", "localhost:", "65536", "::1:1", "http://localhost:1"})
  void refusesAMalformedAddress(String text) {
    assertThatThrownBy(() -> Endpoint.parse(text, null)).hasMessageContaining("HOST:PORT");
  }

  @Test
  void namesTheFileThatIsWrong() throws IOException {
    Endpoint.Tls host = certify("host", EC);
    Path empty = Files.createFile(dir.resolve("empty"));
    openssl("pkcs8 -topk8 -in host.key -passout pass:secret -out encrypted.key");

    assertRefused(dir.resolve("missing"), host.key(), "missing cannot be read");
    assertRefused(empty, host.key(), "empty holds no certificate");
    assertRefused(host.key(), host.certificates(), "host.key holds no certificate");
    assertRefused(host.certificates(), empty, "empty holds no RSA or EC key");
    assertRefused(host.certificates(), dir.resolve("encrypted.key"), "openssl pkcs8");
    assertRefused(host.certificates(), certify("other", EC).key(), "other.key is not the key");
  }

  private static void assertRefused(Path certificates, Path key, String words) {
    assertThatThrownBy(() -> ServerTls.credentials(new Endpoint.Tls(certificates, key)))
        .isInstanceOf(CodException.class)
        .hasMessageContaining(words);
  }

  private Rpc trusting(Endpoint.Tls tls, Gateway server) throws IOException {
    var trust = TlsChannelCredentials.newBuilder().trustManager(tls.certificates().toFile());
    return Rpc.over(trust.build(), server.address(), token);
  }

  private Endpoint.Tls certify(String name, String algorithm) {
    openssl(
        "req -x509 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
            + " -newkey %s -keyout %s.key -out %s.pem".formatted(algorithm, name, name));
    return new Endpoint.Tls(dir.resolve(name + ".pem"), dir.resolve(name + ".key"));
  }

  private void openssl(String arguments) {
    Exit.of(new ProcessBuilder(("openssl " + arguments).split(" ")).directory(dir.toFile()))
        .outOrFail();
  }
}
