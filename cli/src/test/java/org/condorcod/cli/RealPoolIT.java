package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** Separate bin/condor_cod processes on real startds, with condor_status as the witness. */
class RealPoolIT {
  private static UserShell on(Pool pool) {
    return new UserShell(pool.newFolder(), pool.environment());
  }

  private static List<String> states(Pool pool) {
    return pool.claims().stream().map(claim -> claim.get("ClaimState")).toList();
  }

  @ParameterizedTest
  @Versions({"V23, FS", "V23, IDTOKENS", "V25, FS", "V25, IDTOKENS"})
  void aClaimsLifeTakesAProcessForEachStep(Condor version, String method) throws IOException {
    Pool pool = method.equals("FS") ? Pool.shared(version) : Pool.shared(version, "token");
    UserShell cod = on(pool);
    String as = method.equals("FS") ? "" : " --token " + pool.token("coduser");
    Path result = cod.folder().resolve("result");
    Files.writeString(
        cod.folder().resolve("job.ad"),
        """
        Cmd = "/bin/sh"
        Arguments = "-c 'echo done > result; exec sleep 600'"
        Iwd = "%s"
        """
            .formatted(cod.folder()));

    cod.run(("request -lease 600 -classad claim.ad" + as).split(" ")).outOrFail();
    ClaimId id = ClaimId.read(cod.folder().resolve("claim.ad"));
    Map<String, String> claim = pool.claims().get(0);
    assertThat(ClaimId.parse(claim.get("ClaimId"))).isEqualTo(id);
    assertThat(claim.get("ClaimState")).isEqualTo("Idle");
    assertThat(claim.get("RemoteUser"))
        .matches(method.equals("FS") ? "root|condor|coduser" : "coduser");

    String byId = " -id " + id.reveal() + as;
    cod.run(("activate -jobad job.ad" + byId).split(" ")).outOrFail();
    Await.until("the job has written its file", () -> result.toFile().length() > 0);
    assertThat(result).hasContent("done");
    assertThat(states(pool)).containsExactly("Running");

    assertThat(cod.run(("renew" + byId).split(" ")).outOrFail())
        .startsWith("Successfully sent CA_RENEW");
    Await.until("the renewal's helper to go", () -> pool.claims().size() == 1);
    assertThat(states(pool)).containsExactly("Running");

    assertThat(cod.run(("release" + byId).split(" ")).outOrFail())
        .endsWith("State of claim when it was released: \"Running\"\n");
    assertThat(states(pool)).isEmpty();
  }

  @Test
  @Extended
  void releasesAClaimThatHtcondorsOwnClientMade() {
    Pool pool = Pool.shared(Condor.V23);
    pool.run(
        "python3",
        "-c",
        """
            import classad, htcondor, sys
            claim = htcondor.Claim(classad.ClassAd({"MyAddress": sys.argv[1]}))
            claim.requestCOD()
            """,
        pool.startd());
    assertThat(states(pool)).containsExactly("Idle");

    String id = pool.claims().get(0).get("ClaimId");
    on(pool).run("release", "-id", id, "--token", pool.token("coduser").toString()).outOrFail();
    assertThat(states(pool)).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void runRelaysOutputAndStatus(Condor version) {
    Pool pool = Pool.shared(version);
    Exit exit =
        on(pool)
            .run("run", "--", "/bin/sh", "-c", "echo \"$0\"; echo oh >&2; exit 7", "it's $HOME");
    assertThat(exit).isEqualTo(new Exit(7, "it's $HOME\n", "oh\n"));
    assertThat(states(pool)).isEmpty();
  }

  @Test
  void runUsesAScratchFolderWhereTheFolderIsNotShared() throws IOException {
    Pool pool = Pool.shared(Condor.V25);
    Path unshared = Files.createTempDirectory(Path.of("/var/tmp"), "cod"); // jobs see only our /tmp
    Exit exit = on(pool).run("run", "--json", "--directory", unshared.toString(), "/bin/false");
    Files.delete(unshared);

    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.err()).contains("scratch folder");
    assertThat(TestCli.json(exit).at("/claims/0/exitStatus").asInt()).isEqualTo(1);
    assertThat(states(pool)).isEmpty();
  }

  @ParameterizedTest
  @Versions({"V23, TERM, 143", "V23, INT, 130", "V25, TERM, 143", "V25, INT, 130"})
  void aSignalEndsRunsJobAndClaim(Condor version, String signal, int status) throws Exception {
    Pool pool = Pool.shared(version);
    UserShell cod = on(pool);
    String marker = UUID.randomUUID().toString();
    ProcessBuilder builder =
        cod.command("run", "/bin/sh", "-c", ": > begun; sleep 600; exit", marker);
    // A build that a script started in the background would hand down an ignored INT.
    builder.command().addAll(0, List.of("env", "--default-signal=INT"));
    Process run = builder.start();
    Await.until(
        "the job has begun", () -> Files.exists(cod.folder().resolve("begun")) || !run.isAlive());
    List<String> before = states(pool);

    Exit.of(cod.script("kill -s " + signal + " " + run.pid())).outOrFail();

    assertThat(run.waitFor()).isEqualTo(status);
    assertThat(before).containsExactly("Running");
    assertThat(states(pool)).isEmpty();
    assertThat(Processes.withMarker(marker)).isEmpty();
  }

  @Test
  @Extended
  void aBatchIdIsCalledThatAndNeedsForce() {
    try (Pool pool = Pool.start(Condor.V23, "batch", "NEGOTIATOR_CYCLE_DELAY = 1")) {
      var cli = new TestCli(pool.newFolder()).env("CONDOR_CONFIG", pool.config().toString());
      cli.env("_CONDOR_COLLECTOR_HOST", pool.collector());
      Await.until("both slots are on offer", () -> offeredIds(pool).size() == 2);
      List<ClaimId> offered = offeredIds(pool);
      ProcessHandle job = submitBatchJob(pool);
      String codClaim = ClaimId.parse(cli.run("request", "--quiet").outOrFail()).toString();
      cli.env(IdOptions.VARIABLE, claimedAmong(offered, pool).reveal());

      Exit refused = cli.run("release");
      assertThat(refused.status()).isEqualTo(1);
      assertThat(refused.err())
          .contains("batch claim", "--force", "condor_cod list -addr", codClaim);
      assertThat(job.isAlive()).isTrue();

      Exit forced = cli.run("release", "--force", "--json");
      assertThat(TestCli.json(forced.outOrFail()).get("kind").asText()).isEqualTo("BATCH");
      assertThat(forced.err()).contains("batch claim", codClaim);
      Await.until("the batch job has ended", () -> !job.isAlive());
      assertThat(states(pool)).containsExactly("Idle");
    }
  }

  private static ProcessHandle submitBatchJob(Pool pool) {
    String seconds = "600." + System.nanoTime();
    pool.run(
        "condor_submit",
        "executable=/bin/sleep",
        "arguments=" + seconds,
        "transfer_executable=false",
        "initialdir=" + pool.newFolder(),
        "/dev/null",
        "-queue",
        "1");
    Await.until("the batch job runs", () -> !Processes.withMarker(seconds).isEmpty());
    return Processes.withMarker(seconds).get(0);
  }

  /** The ids on offer. Once a slot is claimed it soon advertises another, for preemption. */
  private static List<ClaimId> offeredIds(Pool pool) {
    String script =
        """
        import htcondor
        for ad in htcondor.Collector().query(htcondor.AdTypes.StartdPrivate):
            print(ad.get("Capability") or ad.get("ClaimId"))
        """;
    return pool.run("python3", "-c", script).lines().map(ClaimId::parse).toList();
  }

  private static ClaimId claimedAmong(List<ClaimId> ids, Pool pool) {
    String claimed = pool.run("condor_status", "-direct", pool.startd(), "-af", "PublicClaimId");
    return ids.stream().filter(id -> claimed.contains(id.toString())).findAny().orElseThrow();
  }

  @Test
  @Extended
  void twentyProcessesAtOnceLeaveNothing() throws Exception {
    Pool pool = Pool.shared(Condor.V25);
    UserShell cod = on(pool);
    List<Process> scripts = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      String both =
          "condor_cod request -d -t 120 --id-file id$$; condor_cod release -d -t 120 --id-file id$$";
      scripts.add(cod.script("exec >log" + i + " 2>&1; " + both).start());
    }
    for (int i = 0; i < scripts.size(); i++) {
      int status = scripts.get(i).waitFor();
      String log = Files.readString(cod.folder().resolve("log" + i));
      assertThat(status).as(log).isZero();
      Pattern.compile("/tmp/FS_[\\w.]+")
          .matcher(log)
          .results()
          .forEach(fs -> assertThat(Path.of(fs.group())).doesNotExist());
    }
    assertThat(states(pool)).isEmpty();
    assertThat(cod.folder()).isDirectoryNotContaining("glob:**/.condor_cod-*");
  }
}
