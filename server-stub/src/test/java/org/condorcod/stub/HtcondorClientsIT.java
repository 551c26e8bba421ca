package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.Job;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** HTCondor's own clients accept the stub. The pools only lend their programs. */
class HtcondorClientsIT {
  static Stream<Arguments> securitySetups() {
    return Stream.of(
        Arguments.of("IDTOKENS", "AES", StubStartd.builder().sharedPort()),
        Arguments.of("FS", "AES", StubStartd.builder()),
        Arguments.of("IDTOKENS", "BLOWFISH", only(new Crypto("BLOWFISH", true, true))),
        Arguments.of("FS", "3DES", only(new Crypto("3DES", false, true))),
        Arguments.of("FS", "3DES", StubStartd.builder().version("8.8.3")));
  }

  @ParameterizedTest(name = "[{index}] {0}, {1}")
  @MethodSource("securitySetups")
  @Extended
  void pythonGoesThroughEveryCommand(String method, String cipher, StubStartd.Builder builder)
      throws IOException {
    String script =
        Files.readString(Checkout.resolve("server-stub/src/test/python/every_command.py"));
    try (StubStartd stub =
        builder.keyword("NAP", Job.command("/bin/sleep", "600").build()).start()) {
      String token = method.equals("FS") ? null : stub.issueToken("alice");
      Exit python = run(Condor.V23, token, "python3", "-c", script, stub.address().toString());

      assertThat(python.outOrFail().lines())
          .containsExactly(
              "request Idle",
              "activate Running",
              "suspend Suspended",
              "resume Running",
              "renew Running",
              "deactivate Idle",
              "keyword Running",
              "release");
      assertThat(stub.requests())
          .allMatch(seen -> seen.method().equals(method) && seen.crypto().cipher().equals(cipher))
          .anyMatch(RecordedRequest::resumed);
    }
  }

  @ParameterizedTest
  @Versions
  void condorStatusShowsTheClaims(Condor version) throws IOException {
    try (StubStartd stub = StubStartd.builder().sharedPort().start();
        RawClient cod = RawClient.of(stub)) {
      String claim = "COD" + ClaimId.parse(cod.claim()).sequence();
      String state = claim + "_ClaimState";
      String address = stub.address().toString();
      String token = stub.issueToken("alice");

      for (String credential : new String[] {token, null}) {
        Exit direct =
            run(version, credential, "condor_status", "-direct", address, "-af", "Name", state);
        assertThat(direct.outOrFail())
            .isEqualTo("slot1@localhost Idle\nslot2@localhost undefined\n");
      }
      assertThat(run(version, token, "condor_status", "-pool", stub.collector()).outOrFail())
          .containsPattern("slot2@localhost +LINUX +X86_64 +Unclaimed +Idle");
    }
  }

  @ParameterizedTest
  @Versions
  void condorConfigValReadsTheSettings(Condor version) throws IOException {
    try (StubStartd stub = StubStartd.builder().setting("COLOUR", "deep red").start()) {
      String address = stub.address().toString();
      String token = stub.issueToken("alice");
      Exit defined =
          run(version, token, "condor_config_val", "-verbose", "-address", address, "Colour");
      assertThat(defined.outOrFail()).startsWith("COLOUR = deep red\n");
      Exit undefined =
          run(version, token, "condor_config_val", "-verbose", "-address", address, "SHAPE");
      assertThat(undefined.out() + undefined.err()).endsWith("Not defined: SHAPE\n");
    }
  }

  @ParameterizedTest
  @Versions
  void anotherLocalUserIsNotServed(Condor version) {
    try (StubStartd stub = StubStartd.start()) {
      String[] status = {"condor_status", "-direct", stub.address().toString()};
      Exit exit = Exit.of(Pool.shared(version).command("outsider", status));
      assertThat(exit.status()).isNotZero();
      assertThat(exit.err()).contains("Failed to authenticate using FS");
      assertThat(stub.requests()).isEmpty();
    }
  }

  private static StubStartd.Builder only(Crypto crypto) {
    return StubStartd.builder().negotiate(crypto);
  }

  /** Runs a program with that token; or, with none, as the user who started the stub. */
  private static Exit run(Condor version, String token, String... command) throws IOException {
    Pool pool = Pool.shared(version);
    Path tokens = pool.newFolder();
    List<String> line = new ArrayList<>(List.of("env", "_CONDOR_SEC_TOKEN_DIRECTORY=" + tokens));
    line.add("_CONDOR_SEC_CLIENT_ENCRYPTION=OPTIONAL");
    if (token == null) {
      line.add("CONDOR_IDS=0.0"); // or root would make its FS folder as the daemons' user
    } else {
      Files.writeString(tokens.resolve("stub"), token + "\n");
      pool.runAs("root", "chown", "-R", "outsider", tokens.toString());
      pool.runAs("root", "chmod", "-R", "go=", tokens.toString());
    }
    line.addAll(List.of(command));
    return Exit.of(pool.command(token == null ? "root" : "outsider", line.toArray(String[]::new)));
  }
}
