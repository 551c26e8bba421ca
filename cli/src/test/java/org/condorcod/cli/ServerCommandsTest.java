package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options and output of {@code serve} and {@code stub}. */
class ServerCommandsTest {
  @TempDir Path dir;
  private TestCli cli;

  @BeforeEach
  void enterFolder() {
    cli = new TestCli(dir);
  }

  @Test
  void theStubIsWhatItsOptionsSay() {
    TestCli.write(dir.resolve("nap.ad"), "Cmd = \"/bin/sleep\"\nArgs = \"600\"\n");
    whileRunning(
        "stub --slots 3 --shared-port --keyword nap=nap.ad --attribute Gpus=4 --cod-users ann,bob"
            + " --token-file ann.token --token-user ann --cipher 3DES,no-encryption",
        out -> {
          assertThat(out).matches("<127\\.0\\.0\\.1:\\d+\\?.*sock=.*>\n");
          assertOwnerOnly(dir.resolve("ann.token"));
          String request = "request -addr " + out.strip();
          assertThat(run(request).err()).contains("VALID_COD_USERS");

          request += " --token ann.token --quiet -requirements SlotID==3&&Gpus==4";
          String id = run(request).outOrFail().strip();
          run("activate --token ann.token -keyword nap -id " + id).outOrFail();
          assertThat(run("list --token ann.token -addr " + out.strip()).outOrFail())
              .contains("slot3@", "ann", "Running");
        });
  }

  @Test
  void theStubHasTheMannerOfOlderStartds() {
    whileRunning(
        "stub --condor-version 8.8.3 --session-in-ids BLOWFISH,no-integrity --defect loses-jobs",
        out -> {
          String id = run("request --quiet -addr " + out.strip()).outOrFail();
          var session = ClaimId.parse(id).session().orElseThrow();
          assertThat(session.cryptoMethods()).containsExactly("BLOWFISH");
          assertThat(session.encryption()).contains(true);
          assertThat(session.integrity()).contains(false);
        });
  }

  @Test
  void aTemporaryBearerTokenIsPrivateAndGoesWithTheServer() {
    String printed =
        whileRunning(
                "stub --grpc 0 --json",
                out -> assertOwnerOnly(Path.of(TestCli.json(out).get("bearerTokenFile").asText())))
            .out();
    JsonNode json = TestCli.json(printed);
    assertThat(json.fieldNames())
        .toIterable()
        .containsExactly("ok", "startd", "collector", "grpc", "bearerTokenFile");
    assertThat(Path.of(json.get("bearerTokenFile").asText())).doesNotExist();
  }

  @Test
  void aNamedBearerTokenIsKeptForTheNextRun() throws IOException {
    String serve = "serve --listen 0 --bearer-token-file bearer --json";
    Exit first = whileRunning(serve, out -> assertOwnerOnly(dir.resolve("bearer")));
    String token = Files.readString(dir.resolve("bearer")).strip();
    assertThat(first.out() + first.err()).doesNotContain(token);
    assertThat(TestCli.json(first).get("tls").asBoolean(true)).isFalse();

    whileRunning(serve, out -> assertThat(dir.resolve("bearer")).hasContent(token));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serve --listen 0.0.0.0:0                          | INVALID_ARGUMENT | needs TLS
          serve --listen 0 --tls-cert a                     | INVALID_ARGUMENT | --tls-key
          serve --listen 0 --tls-cert a --tls-key b         | FILE_ERROR       | cannot be read
          serve --listen 0 --bearer-token-file no/such/file | FILE_ERROR       | folder does not exist
          serve --listen 0 --token missing                  | FILE_ERROR       | missing
          stub --grpc 0.0.0.0:0                             | INVALID_ARGUMENT | from 0 to 65535
          stub --bearer-token-file a                        | INVALID_ARGUMENT | only with --grpc
          stub --slots 0                                    | INVALID_ARGUMENT | from 1 to
          stub --keyword nap                                | INVALID_ARGUMENT | NAME=FILE
          stub --keyword nap=missing                        | FILE_ERROR       | missing
          stub --attribute A=(                              | INVALID_AD       | (
          stub --cipher AES,fast                            | INVALID_ARGUMENT | no-integrity
          stub --cipher AES --condor-version 8.8.3          | INVALID_ARGUMENT | has no AES
          stub --defect slow                                | INVALID_ARGUMENT | loses-jobs
          stub --token-file no/such/file                    | FILE_ERROR       | folder does not exist
          """)
  void refusesToStart(String command, String reason, String words) {
    Exit exit = run(command + " --json");
    assertThat(exit.status()).isEqualTo(1);
    assertThat(TestCli.json(exit).get("reason").asText()).isEqualTo(reason);
    assertThat(exit.err()).contains(words);
  }

  @ParameterizedTest
  @CsvSource({"serve --listen", "stub --grpc", "stub --port"})
  void namesAPortThatIsTaken(String command) throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Exit exit = run(command + " " + taken.getLocalPort());
      assertThat(exit.status()).isEqualTo(1);
      assertThat(exit.out()).isEmpty();
      assertThat(exit.err()).contains("" + taken.getLocalPort(), "in use");
    }
  }

  private Exit run(String command) {
    return cli.run(command.split(" "));
  }

  /** Gives the check what the server printed once it was ready, and then interrupts the server. */
  private Exit whileRunning(String command, Consumer<String> check) {
    TestCli.Running server = cli.start(command.split(" "));
    try {
      Await.until("the address", () -> server.out().size() > 0 || server.status().isDone());
      assertThat(server.status()).as(server.err().toString(StandardCharsets.UTF_8)).isNotDone();
      check.accept(server.out().toString(StandardCharsets.UTF_8));
    } finally {
      server.thread().interrupt();
    }
    assertThat(server.exit().status()).isZero();
    return server.exit();
  }

  private static void assertOwnerOnly(Path file) {
    try {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
