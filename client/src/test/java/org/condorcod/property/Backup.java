package org.condorcod.property;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.condorcod.testing.Exit;

/** Root reads every file in a folder, in one way after another, until this is stopped. */
final class Backup {
  /** Each may fail, since files come and go. */
  private static final List<String> READERS =
      List.of(
          "tar cf - . | wc -c",
          "grep -rc x . | wc -c",
          "find . -type f -print0 | xargs -0r cat | wc -c",
          "find . -type f -print0 | sort -rz | xargs -0r cat | wc -c");

  private final CountDownLatch stopped = new CountDownLatch(1);
  private final FutureTask<Void> reading;

  Backup(Path folder) {
    reading =
        new FutureTask<>(
            () -> {
              for (int i = 0; !stopped.await(100, TimeUnit.MILLISECONDS); i++) {
                var reader = new ProcessBuilder("sh", "-c", READERS.get(i % READERS.size()));
                Exit.of(reader.directory(folder.toFile())).outOrFail();
              }
              return null;
            });
    new Thread(reading).start();
  }

  void stop() throws Exception {
    stopped.countDown();
    reading.get();
  }
}
