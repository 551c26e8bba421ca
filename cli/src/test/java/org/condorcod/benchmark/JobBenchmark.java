package org.condorcod.benchmark;

import java.nio.file.Files;
import java.time.Duration;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

/** Whole commands on a job, each beside its baseline. The output calls the baseline "peer". */
class JobBenchmark {
  private static final int ROUNDS = 15;
  private static final int SLOW_ROUNDS = 3;

  @Test
  void runBesideARequest() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      var user = new SiteUser(pool);
      Comparison.Work run = each -> new long[] {each.time("run", "--", "true")};
      run.run(user);
      var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
      comparison.rounds(ROUNDS, run, user, user.earlier(), () -> request(user));
      comparison.print("run -- true, beside request", 0);
    }
  }

  @Test
  void jobControlBesideARequest() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      var user = new SiteUser(pool);
      Files.writeString(user.folder.resolve("job"), "Cmd = \"/bin/sleep\"\nArguments = \"3600\"\n");
      user.time("request", "--id-file", "id");
      user.time("activate", "--id-file", "id", "-jobad", "job");
      Comparison.Turn ours =
          () ->
              new long[] {
                user.time("suspend", "--id-file", "id"), user.time("resume", "--id-file", "id")
              };
      ours.run();
      var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
      for (int i = 0; i < ROUNDS; i++) {
        comparison.round(ours, () -> request(user));
      }
      comparison.print("suspend, beside request", 0);
      comparison.print("resume, beside request", 1);
    }
  }

  @Test
  void manyCopiesOverASlowLink() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      var user = new SiteUser(pool);
      DaemonAddress startd = DaemonAddress.parse(pool.startd());
      try (var link = new SlowLink(startd.port(), Duration.ofMillis(40))) {
        String far =
            "<127.0.0.1:" + link.port() + "?sock=" + startd.sharedPortId().orElseThrow() + ">";
        var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
        for (int i = 0; i < SLOW_ROUNDS; i++) {
          comparison.round(() -> copies(user, far), () -> copies(user, pool.startd()));
        }
        comparison.print("run --count 50 over a 40 ms round trip, beside loopback");
      }
    }
  }

  @Test
  void runBesideCondorRun() throws Exception {
    String negotiator = "DAEMON_LIST = $(DAEMON_LIST) SCHEDD NEGOTIATOR";
    try (Pool pool = Pool.start(Condor.V23, "production", negotiator, "MOUNT_UNDER_SCRATCH =")) {
      var user = new SiteUser(pool);
      var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
      for (int i = 0; i < SLOW_ROUNDS; i++) {
        comparison.round(
            () -> new long[] {user.time("run", "--", "true")},
            () -> {
              long start = System.nanoTime();
              pool.run("env", "-C", user.folder.toString(), "condor_run", "true");
              return new long[] {System.nanoTime() - start};
            });
      }
      comparison.print("run -- true, beside condor_run, which needs a shared folder");
    }
  }

  /** Gives its time twice, as the baseline of up to two operations. */
  private static long[] request(SiteUser user) throws Exception {
    long nanos = user.time("request", "--id-file", "other.id");
    user.time("release", "--id-file", "other.id");
    Files.delete(user.folder.resolve("other.id"));
    return new long[] {nanos, nanos};
  }

  private static long[] copies(SiteUser user, String startd) throws Exception {
    return new long[] {
      user.time(50 * 3, "run", "-addr", startd, "--count", "50", "--", "echo", "hi")
    };
  }
}
