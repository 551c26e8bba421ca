package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.SiteRuns.assertEnded;
import static org.condorcod.SiteRuns.run;
import static org.condorcod.SiteRuns.user;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** Trees that are very wide or very deep. */
@Extended
class ManyFilesIT {
  private static final String LITTER =
      "perl -e 'for (1 .. 30000) { open F, \">$_\" or die; print F $_ }'";

  private final SiteRuns runs = new SiteRuns();

  /** The starter takes a while to remove them, with a process that runs as the job's account. */
  @ParameterizedTest
  @Versions
  void aJobMayLeaveThirtyThousand(Condor version) {
    Pool pool = Pool.shared(version, "production");
    assertEnded(run(pool, runs.shell(LITTER)), 0);
    assertThat(pool.claims()).isEmpty();

    String nap = nap();
    try (CodClient cod = user(pool).build()) {
      Claim claim = cod.request(anySlot(pool));
      claim.activate(Job.command("/bin/sh", "-c", LITTER + " && exec sleep " + nap).build());
      sleepers(nap, 1);
      claim.release();
    }
    assertThat(pool.claims()).isEmpty();
  }

  /** The timeout is the default: it is for silence, and not for a transfer that moves. */
  @Test
  void ninetyThousandGoUp() throws IOException {
    Pool pool = Pool.shared(Condor.V25, "production");
    Path tree = pool.newFolder().resolve("tree");
    for (int i = 0; i < 90_000; i++) {
      if (i % 300 == 0) {
        Files.createDirectories(tree.resolve("" + i / 300));
      }
      Files.writeString(tree.resolve(i / 300 + "/" + i), "x");
    }
    Program program = runs.shell("find tree -type f -size 1c | wc -l").uploading(tree);
    try (CodClient cod = user(pool).timeout(Duration.ofSeconds(30)).build()) {
      assertEnded(cod.run(anySlot(pool), program), 0);
    }
    assertThat(runs.printed()).isEqualTo("90000\n");
    assertThat(pool.claims()).isEmpty();
  }

  @Test
  void pathsOver4096BytesArriveOrAreNamed() {
    Pool pool = Pool.shared(Condor.V25, "production");
    Path here = pool.newFolder();
    String nest =
        "for (1 .. 25) { $d = $_ == 1 ? q(deep) : q(d) x 230; mkdir $d; chdir $d or die;"
            + " open F, q(>file) or die }";
    Program program = runs.program("perl", "-e", nest).downloading("deep").downloadingInto(here);
    Outcome outcome = run(pool, program);

    assertThat(outcome.exitStatus()).hasValue(0);
    if (outcome.failure().isPresent()) {
      assertThat(outcome.failure().get()).hasMessageContaining("deep");
      assertThat(here).isEmptyDirectory();
    } else {
      var find = new ProcessBuilder("find", here.toString(), "-type", "f");
      assertThat(Exit.of(find).outOrFail().lines().count()).isEqualTo(25);
    }
  }
}
