package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.stress.NetworkFault.Kind.CUT;
import static org.condorcod.stress.NetworkFault.Kind.DELAY;
import static org.condorcod.stress.NetworkFault.Kind.STALL;
import static org.condorcod.stress.NetworkFault.Way.TO_CLIENT;
import static org.condorcod.stress.NetworkFault.Way.TO_STARTD;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * The SSH session that carries an upload and input breaks, or its client dies. {@code
 * -Dcod.faults=N} tries N times as many places.
 */
@Extended
class BrokenSshIT {
  private static final int PLACES = Integer.getInteger("cod.faults", 1);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int PART_BYTES = 4_000_000;

  private final String marker = "600." + System.nanoTime();
  private final byte[] data = new byte[2 * PART_BYTES];
  private @TempDir Path here;

  @ParameterizedTest
  @Versions
  void noByteIsLostOrRepeated(Condor version) throws IOException {
    var seeded = new Random(version.major());
    seeded.nextBytes(data);
    Path upload = Files.write(here.resolve("data"), Arrays.copyOf(data, PART_BYTES));
    try (Pool pool = Pool.start(version, "production")) {
      var trials = new OverlappingTrials();
      for (int i = 0; i < PLACES; i++) {
        for (List<SshFault> faults : faults(seeded)) {
          var relay = new Relay(pool.startd());
          relay.ssh().arm(faults);
          trials.start(faults, relay, () -> run(pool, relay, upload, faults.size()));
        }
      }
      trials.assertAllPass();
      Leftovers.assertNone(pool, marker);
    }
  }

  /** Each list is for one run. The first meets the login, and then every part of the bytes. */
  private static List<List<SshFault>> faults(Random random) {
    List<SshFault> cuts =
        new ArrayList<>(List.of(new SshFault(CUT, TO_CLIENT, random.nextInt(1500))));
    random.ints(4, 1_400_000, 1_750_000).forEach(at -> cuts.add(new SshFault(CUT, TO_STARTD, at)));
    List<List<SshFault>> runs = new ArrayList<>(List.of(cuts));
    runs.add(List.of(new SshFault(STALL, TO_STARTD, random.nextInt(1500))));
    for (NetworkFault.Kind kind : List.of(STALL, DELAY)) {
      for (int start : List.of(0, PART_BYTES)) {
        runs.add(
            List.of(new SshFault(kind, TO_STARTD, start + random.nextInt(500_000, 3_000_000))));
      }
    }
    return runs;
  }

  private void run(Pool pool, Relay relay, Path upload, int faults) {
    var out = new ByteArrayOutputStream();
    Program program =
        Program.of("sh", "-c", "cat data -; exit 7", marker)
            .uploading(upload)
            .withInput(new ByteArrayInputStream(data, PART_BYTES, PART_BYTES))
            .withTimeLimit(Await.PATIENCE)
            .relayingTo(out, out);
    // With no second claim, nothing but a new session can carry the rest.
    try (CodClient cod = user(pool).timeout(TIMEOUT).signalJobs(false).build()) {
      Outcome outcome = cod.run(ClaimRequest.on(relay.target()), program);
      assertThat(outcome.failure()).isEmpty();
      assertThat(outcome.exitStatus()).hasValue(7);
    }
    assertThat(Arrays.mismatch(out.toByteArray(), data)).isEqualTo(-1);
    assertThat(relay.ssh().struck()).as("faults that fired").isEqualTo(faults);
  }

  /** An open session holds its claim Running, also when the job has ended. */
  @ParameterizedTest
  @Versions
  void aDeadClientsSessionsEndWhetherClosedOrSilent(Condor version) throws IOException {
    Path upload = Files.write(here.resolve("data"), data);
    try (Pool pool = Pool.start(version, "production");
        var keyboard = new PipedOutputStream();
        var otherKeyboard = new PipedOutputStream();
        var silent = new Relay(pool.startd());
        var uploading = new Relay(pool.startd())) {
      List<ProcessHandle> sshds;
      try (CodClient cod = user(pool).timeout(Await.PATIENCE).build();
          var closed = new Relay(pool.startd())) {
        startCat(cod, closed, keyboard);
        startCat(cod, silent, otherKeyboard);
        uploading.ssh().arm(List.of(new SshFault(DELAY, TO_STARTD, 1_000_000)));
        start(cod, uploading, Program.of("true", marker).uploading(upload));
        Await.until("the upload to be under way", () -> uploading.ssh().struck() == 1);

        sshds = sshds(pool);
        assertThat(sshds).hasSizeGreaterThanOrEqualTo(3);
        List.of(closed, silent, uploading).forEach(Relay::fallSilent);
      }

      Leftovers.assertNone(pool, marker);
      Await.until("every sshd to end", () -> sshds.stream().noneMatch(ProcessHandle::isAlive));
    }
  }

  private void startCat(CodClient cod, Relay relay, PipedOutputStream keyboard) throws IOException {
    var out = new ByteArrayOutputStream();
    Program cat = Program.of("sh", "-c", "cat; sleep $0", marker).inScratchFolder();
    start(cod, relay, cat.withInput(new PipedInputStream(keyboard)).relayingTo(out, out));
    keyboard.write('x');
    keyboard.flush();
    Await.until("the echo", () -> out.size() == 1);
    assertThat(relay.ssh().opened()).as("SSH sessions").isPositive();
  }

  private static void start(CodClient cod, Relay relay, Program program) {
    ClaimRequest request = ClaimRequest.on(relay.target()).withLease(Duration.ofSeconds(10));
    new Thread(new FutureTask<>(() -> cod.run(request, program))).start();
  }

  private static List<ProcessHandle> sshds(Pool pool) {
    return pool.daemon("STARTD")
        .orElseThrow()
        .descendants()
        .filter(process -> process.info().command().orElse("").contains("/sshd"))
        .toList();
  }

  private static CodClient.Builder user(Pool pool) {
    return CodClient.builder().environment(pool.environment()).tokenFile(pool.token("coduser2"));
  }
}
