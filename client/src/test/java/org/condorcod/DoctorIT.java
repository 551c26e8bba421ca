package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.condorcod.Finding.Step.AUTHENTICATION;
import static org.condorcod.Finding.Step.AUTHORIZATION;
import static org.condorcod.Finding.Step.CONFIGURATION;
import static org.condorcod.Finding.Step.IDENTITY;
import static org.condorcod.Finding.Step.KNOWN_FAULTS;
import static org.condorcod.Finding.Step.ROUTE;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.condorcod.Finding.Level;
import org.condorcod.Finding.Step;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class DoctorIT {
  @ParameterizedTest
  @Versions
  void aSoundSetUpHasOnlyTheStartdsOwnFault(Condor version) {
    Pool pool = Pool.shared(version);
    for (Target target : List.of(Target.local(), Target.pool(), Target.name("slot2@localhost"))) {
      List<Finding> findings = diagnose(as("coduser", pool), target);

      assertThat(findings.stream().map(Finding::step).distinct())
          .containsExactlyElementsOf(EnumSet.complementOf(EnumSet.of(Step.JOB)));
      assertThat(findings)
          .filteredOn(finding -> finding.level() != Level.OK)
          .singleElement()
          .matches(finding -> finding.step() == KNOWN_FAULTS && finding.level() == Level.WARNING);
      assertThat(text(findings, CONFIGURATION)).contains(pool.config().toString());
      assertThat(text(findings, ROUTE)).contains("directly, behind a shared port");
      assertThat(text(findings, AUTHENTICATION)).contains("IDTOKENS", "AES");
      assertThat(text(findings, IDENTITY)).contains("coduser@pool.test");
      assertThat(text(findings, KNOWN_FAULTS))
          .contains("HTCondor " + version.major(), "second claim");
      assertThat(text(findings, KNOWN_FAULTS).contains("lacks User"))
          .isEqualTo(version == Condor.V25);
    }
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void namesWhatToChangeForEachRefusal(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    Target local = Target.local();
    String readOnly =
        pool.run("condor_token_create", "-identity", "coduser@pool.test", "-authz", "READ");
    DaemonAddress gone = DaemonAddress.parse(pool.startd()).withSharedPortId("gone");

    assertProblem(as("outsider", pool), local, AUTHORIZATION, "$(VALID_COD_USERS), outsider`");
    assertProblem(client(pool).token(readOnly), local, AUTHORIZATION, "ALLOW_WRITE", "limited");
    assertProblem(
        client(pool)
            .setting("SEC_CLIENT_AUTHENTICATION_METHODS", "IDTOKENS")
            .setting("SEC_TOKEN_SYSTEM_DIRECTORY", ""),
        local,
        AUTHENTICATION,
        "condor_token_create");
    assertProblem(
        as("coduser", pool).setting("SEC_CLIENT_AUTHENTICATION", "NEVER"),
        local,
        CONFIGURATION,
        "is NEVER");
    assertProblem(as("coduser", pool), Target.address(gone), ROUTE, "sock=gone", "condor_status");
    assertProblem(as("coduser", pool), Target.name("slot9@localhost"), ROUTE, "slot9");
    assertProblem(as("coduser", pool).signalJobs(false), local, KNOWN_FAULTS, "switched off");
    assertProblem(
        client(pool).setting("COLLECTOR_PORT", "many"),
        Target.pool(),
        CONFIGURATION,
        "COLLECTOR_PORT");
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void warnsOfWeakSecurityAndOfACommandNotRun(Condor version) throws IOException {
    Pool pool = Pool.shared(version, "claimtobe");
    Path config = pool.newFolder().resolve("config");
    Files.writeString(config, "include : " + pool.config() + "\ninclude command : /bin/true\n");
    var client =
        client(pool)
            .environment(Map.of("CONDOR_CONFIG", config.toString()))
            .setting("SEC_CLIENT_AUTHENTICATION_METHODS", "CLAIMTOBE, FS")
            .setting("SEC_CLAIMTOBE_USER", "root");

    List<Finding> findings = diagnose(client, Target.local());

    assertThat(findings)
        .filteredOn(finding -> finding.level() == Level.WARNING)
        .extracting(Finding::step)
        .containsExactly(CONFIGURATION, AUTHENTICATION, IDENTITY, KNOWN_FAULTS);
    assertThat(text(findings, CONFIGURATION)).contains("line 2", "was not run");
    assertThat(text(findings, AUTHENTICATION)).contains("proves nothing", "not encrypted");
    client.setting("SEC_CLIENT_CRYPTO_METHODS", "AES").setting("SEC_CLIENT_ENCRYPTION", "REQUIRED");
    assertProblem(client, Target.local(), AUTHENTICATION, "BLOWFISH", "SEC_WRITE_");
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void findsAPersonalPoolsCollectorByItsAddressFile(Condor version) {
    Pool pool = Pool.shared(version);
    var client = as("coduser", pool).setting("COLLECTOR_HOST", "127.0.0.1:0");

    assertThat(text(diagnose(client, Target.pool()), ROUTE)).contains(pool.startd(), "Reached");
    client.setting("COLLECTOR_ADDRESS_FILE", pool.dir().resolve("none").toString());
    assertProblem(client, Target.pool(), ROUTE, "COLLECTOR_ADDRESS_FILE");
  }

  @ParameterizedTest
  @Versions
  void namesTheBroker(Condor version) {
    Pool pool = Pool.shared(version, "ccb");
    Await.until("a broker", () -> pool.run("condor_status", "-af", "MyAddress").contains("CCBID"));

    assertThat(text(diagnose(as("coduser", pool), Target.pool()), ROUTE)).contains("(CCB)");
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void seesThatAStartdHasGoneThoughItsSessionIsKept(Condor version) {
    Pool pool = Pool.start(version);
    Target startd = Target.address(DaemonAddress.parse(pool.startd()));
    try (CodClient cod = as("coduser", pool).build()) {
      try (pool) {
        assertThat(cod.diagnose(startd)).noneMatch(finding -> finding.level() == Level.PROBLEM);
      }

      assertThat(cod.diagnose(startd))
          .last()
          .matches(finding -> finding.step() == ROUTE && finding.level() == Level.PROBLEM);
    }
  }

  @Test
  void needsNeitherConfigurationNorAnAnswer() throws IOException {
    var bare = CodClient.builder().environment(Map.of("CONDOR_CONFIG", "ONLY_ENV"));
    bare.setting("STARTD_ADDRESS_FILE", "").timeout(Duration.ofMillis(300));
    try (var mute = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      Target target =
          Target.address(DaemonAddress.parse("127.0.0.1:" + mute.getLocalPort() + "?sock=a"));

      assertProblem(bare, Target.local(), ROUTE, "Name a startd");
      assertProblem(bare, target, ROUTE, "in time", "firewall");
      CodClient closed = bare.build();
      closed.close();
      assertThatThrownBy(() -> closed.diagnose(target)).hasMessageContaining("closed");
    }
  }

  private static CodClient.Builder client(Pool pool) {
    return CodClient.builder().environment(pool.environment()).timeout(Await.PATIENCE);
  }

  private static CodClient.Builder as(String user, Pool pool) {
    return client(pool).tokenFile(pool.token(user));
  }

  private static List<Finding> diagnose(CodClient.Builder client, Target target) {
    try (CodClient cod = client.build()) {
      return cod.diagnose(target);
    }
  }

  private static void assertProblem(
      CodClient.Builder client, Target target, Step step, String... words) {
    List<Finding> findings = diagnose(client, target);
    assertThat(findings)
        .as("%s", findings)
        .filteredOn(finding -> finding.level() == Level.PROBLEM)
        .extracting(Finding::step)
        .containsExactly(step);
    assertThat(findings).last().extracting(Finding::step).isEqualTo(step);
    assertThat(text(findings, step)).contains(words);
  }

  private static String text(List<Finding> findings, Step step) {
    return findings.stream()
        .filter(finding -> finding.step() == step)
        .map(finding -> finding.found() + " " + finding.advice().orElse(""))
        .collect(Collectors.joining("\n"));
  }
}
