package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.classad.Expr;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.id.ClaimId;
import org.condorcod.stub.Fault;
import org.condorcod.stub.StubClaim;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestCommandTest {
  private static final OutputStream CLOSED_PIPE =
      new OutputStream() {
        @Override
        public void write(int b) throws IOException {
          throw new IOException("Broken pipe");
        }
      };

  @TempDir Path folder;
  private final StubStartd stub = StubStartd.start();
  private TestCli cli;

  @BeforeEach
  void setUp() {
    cli = new TestCli(folder).on(stub);
  }

  @AfterEach
  void tearDown() {
    stub.close();
  }

  @Test
  void saysOnceThatANameIsUnknown() {
    Exit exit = cli.run("request", "-name", "slot9@localhost");
    assertThat(exit.err()).containsOnlyOnce("Can't find address for startd slot9@localhost");
  }

  private List<ClaimId> ids() {
    return stub.claims().stream().map(StubClaim::id).toList();
  }

  private List<String> files() throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.map(file -> file.getFileName().toString())
          .filter(name -> !name.equals(".startd_address"))
          .toList();
    }
  }

  @Test
  void quietPrintsTheIdAlone() {
    Exit exit = cli.run("request", "--quiet");
    assertThat(exit).isEqualTo(new Exit(0, ids().get(0).reveal() + "\n", ""));
  }

  @Test
  void itsJsonIsAnIdFile() {
    Exit exit = cli.run("request", "--json", "-name", "slot2@localhost");
    JsonNode json = TestCli.json(exit);
    assertThat(ClaimId.parse(json.get("id").asText())).isEqualTo(ids().get(0));
    assertThat(json.get("slot").asText()).isEqualTo("slot2@localhost");
    assertThat(json.get("startd").asText()).isEqualTo(stub.address().toString());

    cli.stdin(exit.out()).run("release", "-id", "-").outOrFail();
    assertThat(ids()).isEmpty();
  }

  @Test
  void filesWithAKeyAreTheOwnersAlone() throws IOException {
    TestCli.write(folder.resolve("old.ad"), "readable by all");
    Files.createSymbolicLink(folder.resolve("link.ad"), Path.of("old.ad"));

    String out = cli.run("request", "-classad", "link.ad", "--id-file", "id").outOrFail();

    assertThat(out).contains(ids().get(0).toString()).doesNotContain(ids().get(0).reveal());
    assertThat(files()).containsOnly("old.ad", "link.ad", "id");
    for (String name : List.of("old.ad", "id")) {
      assertThat(ClaimId.read(folder.resolve(name))).isEqualTo(ids().get(0));
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(name))))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void aFailureLeavesAnOldFileAsItWas() throws IOException {
    Path file = TestCli.write(folder.resolve("id"), "an earlier id");
    assertThat(cli.run("request", "--id-file", "id", "-requirements", "false").status())
        .isEqualTo(1);
    assertThat(file).hasContent("an earlier id");
    assertThat(files()).containsOnly("id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--id-file", "-classad"})
  void warnsWhenItReplacesTheIdOfAClaimThatMayStillExist(String option) {
    assertThat(cli.run("request", option, "f").err()).isEmpty();
    ClaimId first = ids().get(0);

    Exit second = cli.run("request", option, "f");
    assertThat(second.status()).isZero();
    assertThat(second.err())
        .containsOnlyOnce("WARNING")
        .contains("'" + first + "'")
        .doesNotContain(first.reveal());
    assertThat(ClaimId.read(folder.resolve("f"))).isIn(ids()).isNotEqualTo(first);

    cli.run("release", "--id-file", "f").outOrFail();
    assertThat(cli.run("request", option, "f").err()).isEmpty();

    ClaimId elsewhere = ClaimId.read(folder.resolve("f"));
    try (var other = StubStartd.start()) {
      assertThat(cli.on(other).run("request", option, "f").err()).contains(elsewhere.toString());
    }
  }

  @Test
  void checksItsFilesBeforeItClaims() {
    assertThat(cli.run("request", "--id-file", "missing/id").err())
        .contains("folder does not exist");
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void releasesWhenThePipeIsClosed() throws IOException {
    Exit exit = cli.stdout(CLOSED_PIPE).run("request", "--count", "5", "--id-file", "ids");
    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.err()).contains("Broken pipe", "have been released");
    assertThat(ids()).isEmpty();
    assertThat(files()).isEmpty();
  }

  @Test
  void namesTheClaimThatItCouldNeitherDeliverNorRelease() {
    stub.inject(Fault.refuse(Fault.Phase.REQUEST).on("CA_RELEASE_CLAIM").always());
    Exit exit = cli.stdout(CLOSED_PIPE).run("request", "--quiet");
    assertThat(exit.err()).contains("condor_cod release -id '" + ids().get(0) + "'");
  }

  @Test
  void countMakesThatMany() {
    List<ClaimId> printed =
        cli.run("request", "--count", "6", "--quiet")
            .outOrFail()
            .lines()
            .map(ClaimId::parse)
            .toList();
    assertThat(printed).hasSize(6).containsExactlyInAnyOrderElementsOf(ids());
    assertThat(stub.claims())
        .extracting(StubClaim::slot)
        .contains("slot1@localhost", "slot2@localhost");
  }

  @Test
  void countIsAllOrNothingUnlessToldOtherwise() {
    Exit strict = withLastOfThreeRefused("request", "-d", "--count", "3");
    assertThat(strict.status()).isEqualTo(1);
    assertThat(strict.err()).contains("2 of 3 claims were granted, and released");
    assertThat(ids()).isEmpty();

    Exit content = withLastOfThreeRefused("request", "-d", "--count=3", "--at-least=2", "--json");
    assertThat(TestCli.json(content.outOrFail()).get("claims")).hasSize(2).hasSameSizeAs(ids());
    assertThat(content.err()).contains("WARNING: 2 of 3");
  }

  private Exit withLastOfThreeRefused(String... args) {
    stub.inject(Fault.stall(Fault.Phase.REQUEST).on("CA_REQUEST_CLAIM").times(2));
    stub.inject(Fault.refuse(Fault.Phase.REQUEST).on("CA_REQUEST_CLAIM"));
    TestCli.Running running = cli.start(args);
    Await.until("the refusal", () -> running.err().toString(UTF_8).contains("CLAIM: Failure"));
    stub.clearFaults();
    return running.exit();
  }

  @Test
  void aStartdsTextCannotSteerTheTerminal() {
    try (var hostile = StubStartd.builder().attribute("OpSys", Expr.of("\033[2J\u009b")).start()) {
      String ad = cli.on(hostile).run("request").outOrFail();
      assertThat(ad).contains("[2J").doesNotContain("\033", "\u009b");
    }
  }

  @Test
  void debugShowsStepsAndNoSecret() {
    String token = stub.issueToken("alice");
    TestCli.write(folder.resolve("token"), token);
    String log = cli.run("request", "-d", "--token", "token", "--id-file", "id").err();
    String whole = ids().get(0).reveal();
    log += cli.run("release", "-d", "--token", "token", "--id-file", "id").err();

    assertThat(log)
        .contains("debug: ", "CA_REQUEST_CLAIM", "CA_RELEASE_CLAIM")
        .doesNotContain(
            whole.substring(whole.lastIndexOf('#')), token.substring(token.lastIndexOf('.')));
    assertThat(stub.requests()).allMatch(request -> request.user().equals("alice"));
  }

  @Test
  void keepsItsSessionInTheCacheUnlessToldNotTo() {
    cli.env("HOME", folder.toString());
    cli.run("request").outOrFail();
    cli.run("request").outOrFail();
    cli.env(ClientOptions.SESSION_CACHE, "").run("request").outOrFail();

    assertThat(folder.resolve(".cache/condor_cod/sessions")).isNotEmptyDirectory();
    assertThat(stub.requests())
        .filteredOn(request -> request.command().equals("CA_REQUEST_CLAIM"))
        .extracting(request -> request.resumed())
        .containsExactly(false, true, false);
  }
}
