package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.condorcod.classad.Expr;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;

/** Jobs that are hard to signal, or that must not notice their watchdog. */
class AwkwardJobsIT {
  private Pool pool;
  private @AutoClose CodClient cod;
  private Claim claim;

  private Path claimSlot(Condor version) {
    pool = Pool.shared(version, "as-root");
    cod = as("coduser2", pool).build();
    claim = cod.request(anySlot(pool).withLease(Duration.ofMinutes(5)));
    return pool.newFolder();
  }

  /** A search for processes can miss one that is short-lived. Another job lasts for many ticks. */
  private void assertStandsStill(File ticks) {
    long before = ticks.length();
    assertThat(
            cod.run(anySlot(pool), Program.of(List.of("sleep", "0.1")).inScratchFolder())
                .exitStatus())
        .hasValue(0);
    assertThat(ticks).hasSize(before);
  }

  @AfterEach
  void release() {
    if (claim != null) {
      claim.close();
      assertThat(pool.claims()).isEmpty();
    }
  }

  @ParameterizedTest
  @Versions
  void getsTheKillSigThatItAskedFor(Condor version) {
    Path folder = claimSlot(version);
    String script =
        "for s in TERM USR1 QUIT; do trap \"echo $s >>$0; exit\" $s; done; sleep $1 & wait";
    for (Expr signal : List.of(Expr.of("SIGUSR1"), Expr.of("SIGQUIT"), Expr.of(3))) {
      String nap = nap();
      claim.activate(
          Job.command("/bin/sh", "-c", script, folder + "/got", nap)
              .set("KillSig", signal)
              .build());
      sleepers(nap, 1);
      cod.claim(claim.id()).deactivate();
      assertThat(sleepers(nap)).isEmpty();
    }
    assertThat(folder.resolve("got")).hasContent("USR1\nQUIT\nQUIT");
  }

  @ParameterizedTest
  @Extended
  @Versions
  void aProcessThatKeepsReplacingItselfIsCaught(Condor version) throws IOException {
    Path folder = claimSlot(version);
    Path hop =
        Files.writeString(folder.resolve("hop"), "sleep 0.02; echo >>$0.ticks; $1 sh $0 \"$1\" &");
    File ticks = folder.resolve("hop.ticks").toFile();
    for (String prefix : List.of("", "env -i")) {
      claim.activate(
          Job.command("/bin/sh", "-c", "sh $0 \"$1\"; sleep 600", hop.toString(), prefix).build());
      for (int round = 0; round < 3; round++) {
        long before = ticks.length();
        Await.until("the job to hop", () -> ticks.length() > before);
        claim.suspend();
        assertStandsStill(ticks);
        claim.resume();
      }
      claim.deactivate();
      assertStandsStill(ticks);
      assertThat(Processes.withMarker(hop.toString())).isEmpty();
    }
  }

  @ParameterizedTest
  @Versions
  void continuesThoughItsMainThreadHasEnded(Condor version) throws IOException {
    Path ticks = claimSlot(version).resolve("ticks");
    String script =
        """
        import ctypes, sys, threading, time
        def tick():
            while True: time.sleep(0.01); open(sys.argv[1], 'a').write('.')
        threading.Thread(target=tick).start()
        ctypes.CDLL(None).pthread_exit(0)
        """;
    Path file = Files.writeString(ticks.resolveSibling("job.py"), script);
    claim.activate(Job.command("/usr/bin/python3", file.toString(), ticks.toString()).build());
    Await.until("the thread to work", () -> ticks.toFile().length() > 3);
    claim.suspend();
    long stopped = ticks.toFile().length();
    claim.renew();
    Await.until("the renewal's helper to go", () -> pool.claims().size() == 1);
    assertThat(ticks).hasSize(stopped);
    claim.resume();
    Await.until("the thread to go on", () -> ticks.toFile().length() > stopped);
  }

  @ParameterizedTest
  @Versions
  void anotherJobWithTheSameScratchVariableIsLeftAlone(Condor version) {
    claimSlot(version);
    Function<String, Job> job =
        nap -> Job.command("/usr/bin/env", "_CONDOR_SCRATCH_DIR=/tmp", "sleep", nap).build();
    String ours = nap();
    String theirs = nap();
    try (Claim neighbour = cod.request(anySlot(pool))) {
      neighbour.activate(job.apply(theirs));
      claim.activate(job.apply(ours));
      List<ProcessHandle> other = sleepers(theirs, 1);
      List<ProcessHandle> own = sleepers(ours, 1);
      claim.suspend();
      assertThat(own).allMatch(Processes::isStopped);
      assertThat(other).noneMatch(Processes::isStopped);
    }
  }

  @ParameterizedTest
  @Versions
  void aLeasedJobGetsItsOwnArgumentsVariablesAndFolder(Condor version) throws IOException {
    Path folder = claimSlot(version);
    Files.createSymbolicLink(folder.resolve("a=b"), Path.of("/usr/bin/env"));
    Map<String, String> variables =
        Map.of("IFS", "x", "OPTIND", "/x", "a.b", "it's", "PATH", "/none");
    claim.activate(
        Job.command("a=b", "B=x y", "C=")
            .environment(variables)
            .directory(folder.toString())
            .output("seen")
            .build());
    claim.await(Set.of(ClaimState.IDLE), Fixtures.PATIENCE);
    assertThat(Files.readAllLines(folder.resolve("seen")))
        .contains("IFS=x", "OPTIND=/x", "a.b=it's", "PATH=/none", "B=x y", "C=");
  }

  @ParameterizedTest
  @Versions
  void aKeywordWithNoUniverseRunsAndOneWithNoFolderIsNamed(Condor version) {
    String nap = nap();
    String keywords =
        "BARE_Cmd = /bin/sleep\nBARE_Iwd = /tmp\nBARE_Args = " + nap + "\nLOST_Cmd = /bin/true";
    try (Pool own = Pool.start(version, keywords);
        CodClient client = Fixtures.client(own);
        Claim bare = client.request(anySlot(own));
        Claim lost = client.request(anySlot(own))) {
      assertThat(Warnings.during(() -> bare.activate(Job.keyword("BARE")))).isEmpty();
      sleepers(nap, 1);
      assertThat(Warnings.during(() -> lost.activate(Job.keyword("LOST"))))
          .singleElement()
          .asString()
          .contains("LOST_Iwd");
    }
  }

  @ParameterizedTest
  @Versions
  void warnsWhenTheJobAdReplacesTheLease(Condor version) {
    claimSlot(version);
    Job job = Job.command("/bin/true").set("JobLeaseDuration", Expr.of(2400)).build();
    assertThat(Warnings.during(() -> claim.activate(job)))
        .singleElement()
        .asString()
        .contains("= 2400", "300 seconds");
    assertThat(claim.lease()).contains(Duration.ofMinutes(40));
  }
}
