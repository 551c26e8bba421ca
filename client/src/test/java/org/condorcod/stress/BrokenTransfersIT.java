package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** Connections that break while a program runs cost no byte, and repeat none. */
@Extended
class BrokenTransfersIT {
  private @TempDir Path here;

  @ParameterizedTest
  @Versions({"V23, true", "V25, false"})
  void inputOutputAndDownloadsArriveWhole(Condor version, boolean sshd) throws IOException {
    byte[] input = new byte[3_000_000];
    new Random(1).nextBytes(input);
    var out = new ByteArrayOutputStream();
    Program program =
        Program.of(List.of("sh", "-c", "cat >in; cat in in in in | tee copy; exit 7"))
            .withInput(new ByteArrayInputStream(input))
            .downloading("copy")
            .downloadingInto(here)
            .relayingTo(out, out);
    Pool pool =
        sshd ? Pool.shared(version, "production") : Pool.shared(version, "production", "no-sshd");
    CodClient.Builder user =
        CodClient.builder().environment(pool.environment()).tokenFile(pool.token("coduser2"));
    try (var relay = new Relay(pool.startd());
        CodClient cod = user.timeout(Await.PATIENCE).build();
        Claim claim = cod.request(ClaimRequest.on(relay.target()));
        RunningProgram job = claim.start(program)) {
      relay.cutAtRandom(4);
      Await.until("the download", () -> Files.exists(here.resolve("copy")) || !job.isAlive());
      relay.cutAtRandom(0);

      assertThat(job.waitFor().failure()).isEmpty();
      assertThat(job.exitValue()).isEqualTo(7);
      assertThat(relay.randomCuts()).isGreaterThan(3);
    }
    var expected = new ByteArrayOutputStream();
    IntStream.range(0, 4).forEach(i -> expected.writeBytes(input));
    assertThat(Arrays.mismatch(out.toByteArray(), expected.toByteArray())).isEqualTo(-1);
    assertThat(Arrays.mismatch(Files.readAllBytes(here.resolve("copy")), expected.toByteArray()))
        .isEqualTo(-1);
    Await.until("every claim to go", () -> pool.claims().isEmpty());
  }
}
