package org.condorcod.stub.internal.job;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.text.Log;
import org.condorcod.stub.internal.Configuration;
import org.condorcod.stub.internal.StubLimits;
import org.condorcod.stub.internal.Version;
import org.jspecify.annotations.Nullable;

/** All starters of one startd. It starts no process until one is needed. Not thread-safe. */
public final class Starters {
  private static final Log LOG = Log.of(Starters.class);
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

  private record Running(Starter starter, Consumer<Starter> onEnd) {}

  private final Version version;
  private final Configuration configuration;
  private final StarterPorts ports;
  private final InstantSource clock;
  private final Map<Long, Running> byPid = new ConcurrentHashMap<>();
  private @Nullable StartdProcess startd;
  private long created;
  private Deadline nextCheck = Deadline.after(CHECK_INTERVAL);

  /** Has no starters yet. */
  public Starters(
      Version version, Configuration configuration, StarterPorts ports, InstantSource clock) {
    this.version = version;
    this.configuration = configuration;
    this.ports = ports;
    this.clock = clock;
  }

  /** The pid of the starters' parent. It changes with {@link #killAll}. */
  public long startdPid() throws IOException {
    return startd().pid();
  }

  /** How many starters that parent has created. */
  public long created() {
    return created;
  }

  /**
   * Starts a starter with these arguments, and the job under it. When the job has ended, {@code
   * onEnd} is called on another thread.
   *
   * @return empty if the job cannot start; only its user log tells why
   * @throws IOException if the starter cannot start
   */
  public Optional<Starter> start(
      ClassAd job, String slot, List<String> arguments, Consumer<Starter> onEnd)
      throws IOException {
    if (byPid.size() >= StubLimits.JOBS) {
      throw new IOException("the stub runs at most " + StubLimits.JOBS + " jobs at once");
    }
    StartdProcess parent = startd();
    long pid = parent.spawn(arguments);
    String socketName = SocketNames.of(version, slot, parent.pid(), ++created);
    Starter starter = null;
    boolean launched = false;
    try {
      if (job.string("Cmd").isPresent()) {
        starter = prepare(parent, pid, job);
        byPid.put(pid, new Running(starter, onEnd));
        launched = starter.launch(ports.open(socketName, starter));
      }
    } catch (InvalidPathException e) {
      LOG.warn("A job names a file that this JVM's locale cannot encode: " + e.getInput());
    } finally {
      if (!launched) {
        Optional.ofNullable(starter).ifPresent(Starter::markFinished);
        byPid.remove(pid);
        parent.finish(pid);
      }
    }
    return launched ? Optional.ofNullable(starter) : Optional.empty();
  }

  private Starter prepare(StartdProcess parent, long pid, ClassAd job) throws IOException {
    ProcessHandle process =
        ProcessHandle.of(pid).orElseThrow(() -> new IOException("the starter ended at once"));
    boolean nested = configuration.isTrue("STARTER_NESTED_SCRATCH", version.nestsScratch());
    Scratch scratch = Scratch.create(parent.executeFolder(pid), nested);
    Map<String, String> variables = new HashMap<>(scratch.variables());
    if (version.is25OrLater()) {
      variables.put("HOME", System.getProperty("user.home", "/"));
      variables.put("CONDOR_STARTER_PID", Long.toString(pid));
    }
    Launch launch = new Launch(job, scratch.path(), variables);
    scratch.writeAds(launch.ad());
    return new Starter(parent, process, launch, clock);
  }

  /** Finds starters that were killed, which report nothing. Call it often. */
  public void checkForKilledStarters() {
    if (startd != null && !byPid.isEmpty() && nextCheck.expired()) {
      nextCheck = Deadline.after(CHECK_INTERVAL);
      startd.reap();
      byPid.forEach(
          (pid, running) -> {
            if (!running.starter().handle().isAlive()) {
              end(pid, Starter::cleanUpAfterDeath);
            }
          });
    }
  }

  /** Kills every job, also those that no claim knows of, and returns when they are gone. */
  public void killAll() {
    byPid.values().forEach(running -> running.starter().markFinished());
    byPid.clear();
    if (startd != null) {
      startd.close();
      startd = null;
    }
    created = 0;
  }

  private StartdProcess startd() throws IOException {
    if (startd == null) {
      startd = new StartdProcess((pid, status) -> end(pid, starter -> starter.cleanUp(status)));
    }
    return startd;
  }

  private void end(long pid, Consumer<Starter> cleanUp) {
    Running running = byPid.get(pid);
    if (running != null && running.starter().markFinished()) {
      cleanUp.accept(running.starter());
      byPid.remove(pid, running);
      running.onEnd().accept(running.starter());
    }
  }
}
