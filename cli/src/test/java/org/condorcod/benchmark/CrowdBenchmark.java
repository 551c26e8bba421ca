package org.condorcod.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.benchmark.Comparison.say;

import java.util.Optional;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

/** Many programs on one real startd, with the default lease. Each client gets a new pool. */
class CrowdBenchmark {
  private static final int COPIES = 200;
  private static final String WORK = "sleep 45; echo done";

  @Test
  void ours() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      var user = new SiteUser(pool);
      user.awaitSuccess(run("ours", user, pool));
      assertThat(pool.claims()).isEmpty();
    }
  }

  @Test
  void earlier() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      Optional<SiteUser> earlier = new SiteUser(pool).earlier();
      if (earlier.isPresent()) {
        run("earlier", earlier.get(), pool);
      }
    }
  }

  private static Process run(String who, SiteUser user, Pool pool) throws Exception {
    long start = System.nanoTime();
    Process process = user.command("run", "--count", "" + COPIES, "--", "sh", "-c", WORK).start();
    long done = process.inputReader(UTF_8).lines().filter("done"::equals).count();
    int status = process.waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    say("%n%d copies of '%s', %s", COPIES, WORK, who);
    say(
        "  %d finished in %.0f s, status %d, %d claims left",
        done, seconds, status, pool.claims().size());
    return process;
  }
}
