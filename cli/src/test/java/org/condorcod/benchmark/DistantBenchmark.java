package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.condorcod.ClaimQuery;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.Vacate;
import org.condorcod.cli.Launcher;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

/** Both sides are new processes with no session, and authenticate by token, as across a network. */
class DistantBenchmark {
  private static final int CLAIMS = 200;
  private static final int ROUNDS = 3;
  private static final Duration ROUND_TRIP = Duration.ofMillis(40);

  @Test
  void manyClaimsOverASlowLink() throws Exception {
    Launcher.ofCheckout().awaitClassArchive();
    try (Pool pool = Pool.start(Condor.V23, "token")) {
      DaemonAddress startd = DaemonAddress.parse(pool.startd());
      Path tokens = pool.newFolder();
      Path token = Files.copy(pool.token("coduser"), tokens.resolve("token"));
      // HTCondor ignores a token that others can read.
      Files.setPosixFilePermissions(token, PosixFilePermissions.fromString("rw-------"));
      try (SlowLink link = new SlowLink(startd.port(), ROUND_TRIP);
          Peer peer = new Peer(pool, "_CONDOR_SEC_TOKEN_DIRECTORY=" + tokens);
          CodClient direct =
              CodClient.builder().environment(pool.environment()).tokenFile(token).build()) {
        String far =
            "<127.0.0.1:" + link.port() + "?sock=" + startd.sharedPortId().orElseThrow() + ">";
        String[] request = {
          "request", "-addr", far, "--token", token.toString(), "--count", "" + CLAIMS, "--quiet"
        };
        Runnable check =
            () -> {
              assertThat(link.takeConnections()).isGreaterThanOrEqualTo(CLAIMS);
              assertThat(direct.releaseAll(ClaimQuery.on(Target.address(startd)), Vacate.FAST))
                  .hasSize(CLAIMS);
            };
        Comparison comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
        for (int i = 0; i < ROUNDS; i++) {
          Path sessions = pool.newFolder().resolve("sessions");
          comparison.round(
              () -> new long[] {Launch.of(pool, sessions, request).nanos()},
              () -> peer.run("request_many", far, "" + CLAIMS),
              check);
        }
        comparison.print(
            "request --count %d over a %d ms round trip, TCP's handshake and start-up included"
                .formatted(CLAIMS, ROUND_TRIP.toMillis()));
      }
    }
  }
}
