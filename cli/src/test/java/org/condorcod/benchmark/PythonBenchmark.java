package org.condorcod.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

/** One script as a new process, with our module and with HTCondor 23's. */
class PythonBenchmark {
  private static final String SCRIPT =
      """
      import sys, classad
      from MODULE import Claim
      claim = Claim(classad.ClassAd({"MyAddress": sys.argv[1]}))
      for _ in range(1000):
          claim.requestCOD()
          claim.release()
      """;

  @Test
  void aThousandRequestsAndReleases() throws Exception {
    try (Pool pool = Pool.start(Condor.V23)) {
      Path folder = pool.newFolder();
      // The pool's root folder has HTCondor's module, but no Java and no checkout.
      Path ours =
          Files.writeString(
              folder.resolve("ours.py"),
              SCRIPT
                  .replace("MODULE", "condor_cod")
                  .replace(", classad", "")
                  .replace("classad.ClassAd", "dict"));
      Path peers =
          Files.writeString(folder.resolve("peers.py"), SCRIPT.replace("MODULE", "htcondor"));
      Launcher launcher =
          Launcher.ofCheckout()
              .with(pool.environment())
              .with("PYTHONPATH", Checkout.resolve("python"))
              .with("CONDOR_COD_SESSION_CACHE", folder.resolve("sessions"));
      launcher.awaitClassArchive();
      var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
      for (int i = 0; i < 5; i++) {
        comparison.round(
            () -> time(launcher.onPathOf("python3", "-B", ours.toString(), pool.startd())),
            () -> time(pool.command("root", "python3", peers.toString(), pool.startd())));
      }
      comparison.print("1,000 requests and releases from Python, start included");
    }
  }

  private static long[] time(ProcessBuilder script) {
    long start = System.nanoTime();
    Exit.of(script).outOrFail();
    return new long[] {System.nanoTime() - start};
  }
}
