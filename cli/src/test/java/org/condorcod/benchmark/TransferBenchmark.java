package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;

/** Bulk data in 64 MB of heap, beside OpenSSH through a starter of the same startd. */
class TransferBenchmark {
  private static final int ROUNDS = 3;
  private static final long GIGABYTE = 1_000_000_000;

  @Test
  void outputAndDownloads() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      var user = new SiteUser(pool);
      String size = Long.toString(GIGABYTE);
      Path big = user.folder.resolve("big");
      var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
      comparison.rounds(
          ROUNDS,
          each -> {
            long output = each.time(GIGABYTE, "run", "--", "head", "-c", size, "/dev/zero");
            long download =
                each.time("run", "--download", "big", "--", "truncate", "-s", size, "big");
            assertThat(big).hasSize(GIGABYTE);
            Files.delete(big);
            return new long[] {output, download};
          },
          user,
          user.earlier(),
          () -> {
            long ssh = user.time(GIGABYTE, "ssh", "--", "head", "-c", size, "/dev/zero");
            String copy = "truncate -s " + size + " big; cat big";
            long download = user.timeIn("\"$@\" >big", 0, "ssh", "--", "sh", "-c", copy);
            assertThat(big).hasSize(GIGABYTE);
            Files.delete(big);
            return new long[] {ssh, download};
          });
      comparison.print("1 GB of output, beside ssh", 0);
      comparison.print("A 1 GB download, beside ssh", 1);
    }
  }

  @Test
  void uploads() throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      var user = new SiteUser(pool);
      for (int megabytes : List.of(10, 100)) {
        byte[] bytes = new byte[megabytes * 1_000_000];
        new Random(1).nextBytes(bytes);
        Files.write(user.folder.resolve("data"), bytes);
        int printed = (bytes.length + " data\n").length();
        var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
        String send = "tar cf - data | \"$@\"";
        String unpack = "tar xf - && wc -c data";
        comparison.rounds(
            ROUNDS,
            each ->
                new long[] {
                  each.time(printed, "run", "--upload", "data", "--", "wc", "-c", "data")
                },
            user,
            user.earlier(),
            () -> new long[] {user.timeIn(send, printed, "ssh", "--", "sh", "-c", unpack)});
        comparison.print("A " + megabytes + " MB upload, beside tar through ssh");
      }
    }
  }
}
