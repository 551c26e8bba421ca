package org.condorcod.testing;

import java.util.List;

/**
 * A real pool of several machines, on a network that only its own desktop can reach.
 *
 * <p>{@code cm} is the central manager, with the schedd. {@code e1} (23) and {@code e2} (25) have
 * two static slots each; {@code e3} (23) and {@code e4} (25) have a partitionable one. The users
 * {@code alice} and {@code bob} may use COD, and {@code batch} owns the batch jobs.
 */
public final class Site implements AutoCloseable {
  private final Harness harness;

  private Site(Harness harness) {
    this.harness = harness;
  }

  /** Starts a site for the caller alone, or skips the test where pools cannot run. */
  public static Site start() {
    Skip.unless(Needs.OnPath.has("ip"), "It needs ip on PATH");
    return new Site(Harness.start("condor-site", List.of(), List.of()));
  }

  /**
   * Prepares a script for the desktop, where the user has a token and {@code condor_cod}, but no
   * HTCondor and no folder in common with the pool. It stops at the first failure.
   */
  public ProcessBuilder desk(String user, String script) {
    return call("desk", user, "sh", "-e", "-c", script);
  }

  /** Runs a script on one of the pool's machines, as root. Returns stdout, or fails the test. */
  public String on(String host, String script) {
    return Exit.of(call("on", host, "root", "sh", "-e", "-c", script)).outOrFail();
  }

  /** Queues batch jobs for one machine. Each adds a byte a second to its file {@code ticks}. */
  public void batch(String host, int count) {
    String requirements = "Machine == \"" + host + ".pool.test\"";
    Exit.of(call("batch", Integer.toString(count), requirements)).outOrFail();
  }

  /** Plugs a machine's cable in, or pulls it. */
  public void link(String host, boolean up) {
    Exit.of(call("link", host, up ? "up" : "down")).outOrFail();
  }

  private ProcessBuilder call(String verb, String... arguments) {
    PoolLogs.inUse(harness.dir());
    return harness.call(verb, arguments);
  }

  /** Ends the site's processes and removes its folder. */
  @Override
  public void close() {
    PoolLogs.keep(harness.dir());
    harness.stop();
  }
}
