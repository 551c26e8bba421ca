package org.condorcod.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Pool;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many small files, up and down, beside tar through {@code condor_cod ssh}. */
class FilesBenchmark {
  private static final int ROUNDS = 3;
  private static final int FILE_BYTES = 100;
  private static final int IN_A_FOLDER = 200;

  /** Release 1.1.0 fails on the largest tree. */
  private static final int MOST_FOR_EARLIER = 20_000;

  private static final String COUNT = "test $(find tree -type f | wc -l) = ";

  /** A rename, so that making the files is no part of a download's time. */
  private static final String TAKE = "mv /run/ready/tree .";

  @ParameterizedTest
  @ValueSource(ints = {5_000, 20_000, 99_000})
  void upAndDown(int count) throws Exception {
    try (Pool pool = Pool.start(Condor.V23, "production")) {
      var user = new SiteUser(pool);
      makeTree(user.folder.resolve("tree"), count);
      Path ready = Files.createDirectory(pool.dir().resolve("run/ready"));
      // What went up is the next download, which puts it back.
      String handOver = "mv tree " + ready + " && chown -R 4202 " + ready;

      Comparison.Work ours =
          each -> {
            long up = each.time("run", "--upload", "tree", "--", "sh", "-c", COUNT + count);
            shell(user, handOver);
            long down = each.time("run", "--download", "tree", "--", "sh", "-c", TAKE);
            shell(user, COUNT + count);
            return new long[] {up, down};
          };
      Comparison.Turn tar =
          () -> {
            String unpack = "tar xf - && " + COUNT + count;
            long up = user.timeIn("tar cf - tree | \"$@\"", 0, "ssh", "--", "sh", "-c", unpack);
            shell(user, handOver);
            String pack = TAKE + " && tar cf - tree";
            long down =
                user.timeIn("\"$@\" | tar xf - --no-same-owner", 0, "ssh", "--", "sh", "-c", pack);
            shell(user, COUNT + count);
            return new long[] {up, down};
          };
      var comparison = new Comparison(pool, "STARTD", "SHARED_PORT");
      Optional<SiteUser> earlier = count <= MOST_FOR_EARLIER ? user.earlier() : Optional.empty();
      comparison.rounds(ROUNDS, ours, user, earlier, tar);
      comparison.print(count + " small files up, beside tar through ssh", 0);
      comparison.print(count + " small files down, beside tar through ssh", 1);
      assertThat(pool.claims()).isEmpty();
    }
  }

  private static void makeTree(Path tree, int count) throws IOException {
    var random = new Random(1);
    byte[] bytes = new byte[FILE_BYTES];
    for (int i = 0; i < count; i++) {
      random.nextBytes(bytes);
      Files.write(
          Files.createDirectories(tree.resolve("d" + i / IN_A_FOLDER)).resolve("f" + i), bytes);
    }
  }

  private static void shell(SiteUser user, String command) {
    Exit.of(new ProcessBuilder("sh", "-c", command).directory(user.folder.toFile())).outOrFail();
  }
}
