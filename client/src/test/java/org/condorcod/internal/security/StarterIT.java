package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** Commands to a job's starter. The startd takes only tokens, but the starter also takes FS. */
class StarterIT {
  private static final Pattern EXECUTING = Pattern.compile("executing on host: (<[^>]+>)");

  @TempDir Path home;

  @ParameterizedTest
  @Versions
  void reachesTheStarterAsTheJobsOwnerAndSavesNoSession(Condor version) throws IOException {
    Pool pool = Pool.shared(version, "token");
    Path work = pool.newFolder();
    Path tokens = Files.createDirectory(home.resolve("tokens"));
    Files.copy(pool.token("coduser"), tokens.resolve("token"));
    Path sessions = home.resolve("sessions");
    Config config =
        Config.load(
            pool.environment(),
            Map.of(
                "SEC_TOKEN_DIRECTORY", tokens.toString(),
                "SEC_CLIENT_AUTHENTICATION", "OPTIONAL",
                "SEC_CLIENT_ENCRYPTION", "OPTIONAL",
                "SEC_CLIENT_INTEGRITY", "OPTIONAL"));
    DaemonAddress startd = DaemonAddress.parse(pool.startd());
    try (Connector connector = new Connector(config, null, sessions)) {
      ClassAd grant = Cod.ask(connector, startd, Cod.REQUEST);
      try {
        Cod.ask(connector, startd, activation(grant, work));
        Await.until("the job to start", () -> executing(work).find());
        DaemonAddress starter =
            DaemonAddress.parse(executing(work).results().findFirst().orElseThrow().group(1));

        for (int i = 0; i < 3; i++) {
          Peer peer = peek(connector, starter);
          assertThat(peer.user()).isEqualTo("coduser@pool.test");
          assertThat(peer.method()).isEqualTo("IDTOKENS");
          assertThat(peer.encrypted()).isTrue();
          if (i == 1) {
            connector.forget(starter);
          }
        }
        try (Stream<Path> saved = Files.list(sessions)) {
          assertThat(saved).as("the startd's alone").hasSize(1);
        }
        Cod.failure(
            Reason.DAEMON_NOT_FOUND,
            () -> peek(connector, startd.withSharedPortId("slot1_1_0000_1")));
      } finally {
        Files.createFile(work.resolve("stop"));
        Cod.ask(connector, startd, Cod.release(grant));
      }
    }
  }

  @Test
  void namesTheSettingThatRulesOutEncryption() {
    try (Connector connector = Cod.connector("SEC_DEFAULT_ENCRYPTION=NEVER")) {
      DaemonAddress starter = DaemonAddress.parse("127.0.0.1:1");
      assertThat(Cod.failure(Reason.INVALID_CONFIG, () -> peek(connector, starter)))
          .contains("SEC_DEFAULT_ENCRYPTION is NEVER");
    }
  }

  @Test
  void namesTheSettingsOfAStarterThatDoesNotEncrypt() throws IOException {
    try (FickleDaemon starter = new FickleDaemon();
        Connector connector = Cod.connector()) {
      assertThat(Cod.failure(Reason.SECURITY_MISMATCH, () -> peek(connector, starter.address())))
          .contains("turns off encryption", "SEC_READ_ENCRYPTION");
    }
  }

  private static ClassAd activation(ClassAd grant, Path work) {
    return ClassAd.builder()
        .set("Command", "CA_ACTIVATE_CLAIM")
        .set("ClaimId", grant.string("ClaimId").orElseThrow())
        .set("HasJobAd", true)
        .set("JobUniverse", 5)
        .set("Cmd", "/bin/sh")
        .set("Arguments", "-c 'until [ -e stop ]; do sleep 0.1; done'")
        .set("Iwd", work.toString())
        .set("Owner", "coduser")
        .set("User", "coduser@pool.test")
        .set("StarterUserLog", work.resolve("log").toString())
        .build();
  }

  private static Matcher executing(Path work) {
    try {
      Path log = work.resolve("log");
      return EXECUTING.matcher(Files.exists(log) ? Files.readString(log) : "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The starter answers only its job's owner; it hangs up on anyone else. */
  private static Peer peek(Connector connector, DaemonAddress starter) {
    try (Connection connection =
        connector.send(
            starter,
            Command.STARTER_PEEK,
            null,
            Cod.soon(),
            (channel, peer) -> {
              channel.putAd(ClassAd.builder().set("MaxTransferBytes", 1).build());
              channel.endMessage();
            })) {
      assertThat(connection.channel().getAd().has("Result")).isTrue();
      return connection.peer();
    }
  }
}
