package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Network;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** Running and controlling jobs on execute machines that are set up in other ways. */
@Extended
class UnusualMachinesIT {
  private static final String HOOK =
      "STARTER_JOB_HOOK_KEYWORD = SITE\nSITE_HOOK_PREPARE_JOB = $(LOCAL_DIR)/hook";

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private @TempDir Path here;

  private Program shell(String script) {
    return Program.of(List.of("sh", "-c", script)).inScratchFolder().relayingTo(out, out);
  }

  /** Input, an upload, output of more than two files' length, a download and the status. */
  private void assertProgramsRun(CodClient cod, ClaimRequest request) throws IOException {
    Path upload = Files.writeString(here.resolve("up"), "up ");
    Program program =
        shell("cat up - >down; head -c 9000000 /dev/zero; exit 7")
            .withInput(new ByteArrayInputStream("in".getBytes(UTF_8)))
            .uploading(upload)
            .downloading("down")
            .downloadingInto(here);
    out.reset();
    Outcome outcome = cod.run(request, program);
    assertThat(outcome.failure()).isEmpty();
    assertThat(outcome.exitStatus()).hasValue(7);
    assertThat(Arrays.equals(out.toByteArray(), new byte[9_000_000])).isTrue();
    assertThat(here.resolve("down")).hasContent("up in");
    Files.delete(here.resolve("down"));
  }

  private static void assertJobsObey(CodClient cod, ClaimRequest request) {
    String nap = nap();
    try (Claim claim = cod.request(request.withLease(Duration.ofMinutes(5)))) {
      claim.activate(Job.command("/bin/sleep", nap).build());
      List<ProcessHandle> job = sleepers(nap, 1);
      fails(Reason.WRONG_STATE, claim::resume);
      claim.suspend();
      assertThat(job).allMatch(Processes::isStopped);
      claim.renew();

      claim.resume();
      assertThat(job).noneMatch(Processes::isStopped);
      assertThat(claim.info().orElseThrow().state()).isEqualTo(ClaimState.RUNNING);
    }
    assertThat(sleepers(nap)).isEmpty();
  }

  private void assertAllWorks(Pool pool, CodClient.Builder builder, ClaimRequest request)
      throws IOException {
    try (CodClient cod = builder.build()) {
      assertProgramsRun(cod, request);
      assertJobsObey(cod, request);
    }
    assertNoClaimStays(pool);
  }

  /** A renewal does not wait for its helper, whose claim goes by its lease of a second. */
  private static void assertNoClaimStays(Pool pool) {
    assertThat(pool.claims())
        .allMatch(claim -> "condor_cod.helper".equals(claim.get("AccountingGroup")));
    Await.until("the helper's claim to go", () -> pool.claims().isEmpty());
  }

  @ParameterizedTest
  @Versions({
    "V23, no-shared-port, 3des",
    "V25, no-shared-port, blowfish",
    "V23, large-pid, blowfish",
    "V25, large-pid, 3des"
  })
  void withAnyPortsAndCipher(Condor version, String ports, String cipher) throws IOException {
    try (Pool pool = Pool.start(version, "production", ports, cipher)) {
      assertAllWorks(pool, as("coduser2", pool), anySlot(pool));
    }
  }

  @ParameterizedTest
  @Versions({"V23, true", "V25, true", "V23, false", "V25, false"})
  void behindAFirewallThroughABroker(Condor version, boolean sharedPort) throws IOException {
    try (var network = new Network();
        Pool broker = Pool.start(version, at(network.outside()));
        Pool pool =
            Pool.start(
                version,
                network.conf(),
                "production",
                at(network.inside()),
                "PRIVATE_NETWORK_NAME = backroom\nUSE_SHARED_PORT = " + sharedPort,
                "CCB_ADDRESS = "
                    + broker.run("condor_config_val", "COLLECTOR_HOST").strip()
                    + "?sock=collector")) {
      Supplier<String> advertised =
          () -> pool.run("condor_status", "-limit", "1", "-af", "MyAddress").strip();
      Await.until("the startd to register", () -> advertised.get().contains("CCBID="));
      ClaimRequest request = ClaimRequest.on(Target.address(DaemonAddress.parse(advertised.get())));
      var outside =
          CodClient.builder()
              .environment(Map.of("CONDOR_CONFIG", "ONLY_ENV"))
              .tokenFile(pool.token("coduser2"))
              .timeout(Fixtures.PATIENCE);
      assertAllWorks(pool, outside, request);
    }
  }

  private static String at(String ip) {
    return "NETWORK_INTERFACE = " + ip + "\nCOLLECTOR_HOST = " + ip + ":$(POOL_PORT)";
  }

  @ParameterizedTest
  @Versions
  void withBashOrBusyboxForAShell(Condor version) throws IOException {
    try (Pool pool = Pool.start(version)) {
      var machine = new ExecuteMachine(pool);
      machine.administer("mount --bind /usr/bin/bash /usr/bin/dash");
      assertAllWorks(pool, as("coduser", pool), anySlot(pool));

      machine.administer(
          "for tool in sh awk base64 cat cut dd env grep head ls mkfifo sed setsid sort stat touch tr wc;"
              + " do mount --bind /usr/bin/busybox /usr/bin/$tool; done");
      assertAllWorks(pool, as("coduser", pool), anySlot(pool));
    }
  }

  @ParameterizedTest
  @Versions
  void withAScratchDiskThatRecordsNoReadsOrIsSmall(Condor version) throws IOException {
    try (Pool pool = Pool.start(version)) {
      var machine = new ExecuteMachine(pool);
      machine.mountExecuteFolder("noatime");
      assertAllWorks(pool, as("coduser", pool), anySlot(pool));

      try (CodClient cod = client(pool)) {
        machine.mountExecuteFolder("size=20m");
        var counter = new AtomicLong();
        Program endless = shell("head -c 60000000 /dev/zero").relayingTo(counting(counter), out);
        assertThat(cod.run(anySlot(pool), endless).failure()).isEmpty();
        assertThat(counter).hasValue(60_000_000);

        machine.mountExecuteFolder("size=1m");
        assertThat(
                cod.run(anySlot(pool), shell("head -c 1060000 /dev/zero")).failure().orElseThrow())
            .hasMessageContaining("output was lost");
      }
    }
  }

  private static OutputStream counting(AtomicLong counter) {
    return new OutputStream() {
      @Override
      public void write(int one) {
        counter.incrementAndGet();
      }

      @Override
      public void write(byte[] bytes, int offset, int count) {
        counter.addAndGet(count);
      }
    };
  }

  @ParameterizedTest
  @Versions
  void withStartersThatServeNoFiles(Condor version) throws IOException {
    try (Pool pool = Pool.start(version, "ENABLE_PEEK_JOB = false");
        CodClient cod = client(pool)) {
      Path shared = pool.newFolder();
      Outcome outcome = cod.run(anySlot(pool), shell("pwd; exit 7").inIfShared(shared));
      assertThat(outcome.exitStatus()).hasValue(7);
      assertThat(out.toString(UTF_8)).isEqualTo(shared + "\n");
      assertThat(shared).isEmptyDirectory();
      assertJobsObey(cod, anySlot(pool));

      // The job's account may not enter this folder.
      Program unshared = shell("echo once >>" + shared + "/ran").inIfShared(here);
      List<Outcome> unseen = new ArrayList<>();
      assertThat(Warnings.during(() -> unseen.add(cod.run(anySlot(pool), unshared))))
          .singleElement()
          .asString()
          .contains("will be unknown");
      assertThat(unseen.get(0).exitStatus()).isEmpty();
      assertThat(unseen.get(0).failure()).isEmpty();
      assertThat(cod.run(anySlot(pool), unshared.downloading("a")).failure().orElseThrow().reason())
          .isEqualTo(Reason.UNSUPPORTED);
      assertThat(shared.resolve("ran")).hasContent("once");
      assertThat(pool.claims()).isEmpty();
    }
  }

  @ParameterizedTest
  @Versions
  void withAWrapperThatClearsTheEnvironmentAndASlowHook(Condor version) throws IOException {
    try (Pool pool = Pool.start(version, "USER_JOB_WRAPPER = $(LOCAL_DIR)/wrapper", HOOK);
        CodClient cod = client(pool)) {
      var machine = new ExecuteMachine(pool);
      machine.install("wrapper", "exec env -i \"$@\"");
      machine.install("hook", "cat >/dev/null");
      assertProgramsRun(cod, anySlot(pool));
      assertJobsObey(cod, anySlot(pool));

      String nap = nap();
      List<Claim> claims = cod.request(anySlot(pool), Spread.of(3));
      claims.forEach(claim -> claim.activate(Job.command("/bin/sleep", nap).build()));
      List<ProcessHandle> jobs = sleepers(nap, 3);
      machine.install("hook", "cat >/dev/null; sleep 6");
      cod.withTimeout(Duration.ofSeconds(30)).claim(claims.get(0).id()).suspend();
      assertThat(jobs).filteredOn(Processes::isStopped).hasSize(1);

      // The helper acts after its client has given up. Nobody tells the startd, so it undoes that.
      Claim late = cod.withTimeout(Duration.ofSeconds(4)).claim(claims.get(1).id());
      fails(Reason.OUTCOME_UNKNOWN, late::suspend);
      for (int stopped : List.of(2, 1)) {
        Await.until(
            stopped + " stopped jobs",
            () -> jobs.stream().filter(Processes::isStopped).count() == stopped);
      }

      machine.install("hook", "cat >/dev/null; sleep 600");
      CodClient hasty = cod.withTimeout(Duration.ofSeconds(8));
      assertThat(hasty.releaseAll(ClaimQuery.on(anySlot(pool).target()), Vacate.FAST))
          .hasSize(3)
          .allSatisfy(
              outcome -> {
                assertThat(outcome.failure().orElseThrow().reason())
                    .isEqualTo(Reason.OUTCOME_UNKNOWN);
                assertThat(outcome.failure().orElseThrow())
                    .hasMessageContaining(outcome.id().toString());
              });
      assertThat(pool.claims()).as("no more claims than before").hasSize(3);

      machine.install("hook", "cat >/dev/null");
      assertThat(cod.releaseAll(claims, Vacate.FAST))
          .allMatch(outcome -> outcome.failure().isEmpty());
      assertThat(sleepers(nap)).isEmpty();
    }
  }

  @ParameterizedTest
  @Versions
  void withAWrapperThatWaitsForTheJob(Condor version) throws IOException {
    try (Pool pool = Pool.start(version, "USER_JOB_WRAPPER = $(LOCAL_DIR)/wrapper");
        CodClient cod = client(pool)) {
      new ExecuteMachine(pool).install("wrapper", "\"$@\"; exit $?");
      assertProgramsRun(cod, anySlot(pool));
      assertJobsObey(cod, anySlot(pool));

      Program tidy =
          shell("trap 'sleep 1; echo saved >down; exit 3' TERM; sleep 600 & wait")
              .withTimeLimit(Duration.ofSeconds(3))
              .downloading("down")
              .downloadingInto(here);
      assertThat(cod.run(anySlot(pool), tidy).exitStatus()).hasValue(3);
      assertThat(here.resolve("down")).hasContent("saved");
    }
  }
}
