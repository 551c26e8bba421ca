package org.condorcod.stub.internal.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.text.Log;
import org.condorcod.stub.internal.StubLimits;
import org.jspecify.annotations.Nullable;

/** All the jobs of one startd. It starts no process before the first job. Not thread-safe. */
public final class Starters {
  private static final Log LOG = Log.of(Starters.class);

  private final String host;
  private final Map<String, String> forced;
  private final InstantSource clock;
  private final Set<Starter> live = ConcurrentHashMap.newKeySet();
  private @Nullable Keeper keeper;

  /**
   * {@code host} is the address that user logs give. No job can change the {@code forced}
   * variables.
   */
  public Starters(String host, Map<String, String> forced, InstantSource clock) {
    this.forced = forced;
    this.host = host;
    this.clock = clock;
  }

  /**
   * Starts a job under a parent that shows {@code header} in a process listing. When all its
   * processes are gone, another thread calls {@code onEnd}.
   *
   * @return empty if the job itself is at fault, which only its user log tells
   * @throws IOException if there can be no starter
   */
  public Optional<Starter> start(ClassAd job, String header, Consumer<Starter> onEnd)
      throws IOException {
    if (job.string("Cmd").isEmpty()) {
      return Optional.empty();
    }
    if (live.size() >= StubLimits.JOBS) {
      throw new IOException("the stub runs at most " + StubLimits.JOBS + " jobs at once");
    }
    if (keeper == null) {
      keeper = new Keeper();
    }
    List<String> title = List.of("condor_starter", "-f", "-append", "cod", "-header", header);
    Process process = Keeper.shell(title).start();
    boolean launched = false;
    try {
      Path folder = keeper.adopt(process.pid());
      Launch launch = new Launch(job, Files.createDirectory(folder.resolve("scratch")));
      UserLog log = new UserLog(launch.userLog().orElse(null), job, host, clock);
      Starter starter = new Starter(process, keeper, launch, log);
      launched = starter.launch(folder, forced);
      if (launched) {
        watch(starter, onEnd);
        return Optional.of(starter);
      }
    } catch (InvalidPathException e) {
      LOG.warn("A job names a file that this JVM's locale cannot spell: " + e.getInput());
    } finally {
      if (!launched) {
        process.destroyForcibly();
        keeper.finish(process.pid());
      }
    }
    return Optional.empty();
  }

  private void watch(Starter starter, Consumer<Starter> onEnd) {
    live.add(starter);
    Runnable task =
        () -> {
          starter.awaitEnd();
          live.remove(starter);
          onEnd.accept(starter);
        };
    Thread thread = new Thread(task, "stub-starter-" + starter.handle().pid());
    thread.setDaemon(true);
    thread.start();
  }

  /** Kills every job, whether or not a claim still knows of it, and returns once they are gone. */
  public void killAll() {
    live.forEach(Starter::kill);
    if (keeper != null) {
      keeper.close();
      keeper = null;
    }
  }
}
