package org.condorcod.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * A whole pool in a virtual machine: Debian's package under systemd and cgroup v2. It is for tests
 * with {@link Vm}. {@code coduser} may use COD, and {@code coduser2} is for batch jobs.
 */
public final class VirtualMachine implements AutoCloseable {
  private final Harness harness;

  private VirtualMachine(Harness harness) {
    this.harness = harness;
  }

  /** Boots a machine for the caller alone, or skips the test where pools cannot run. */
  public static VirtualMachine start(Condor version) {
    return new VirtualMachine(Harness.start("condor-vm", version));
  }

  /** Returns the environment of coduser, with a token, on a submit node outside the machine. */
  public Map<String, String> environment() {
    return Map.of(
        "CONDOR_CONFIG",
        "ONLY_ENV",
        "_CONDOR_COLLECTOR_HOST",
        harness.collector(),
        "_CONDOR_STARTD_HOST",
        "submit.invalid",
        "_CONDOR_SEC_TOKEN_DIRECTORY",
        harness.dir().resolve("tokens").toString());
  }

  /** Runs a script in the machine, as that user or root. Returns stdout, or fails the test. */
  public String runAs(String user, String script) {
    return Exit.of(harness.command(user, "sh", "-e", "-c", script)).outOrFail();
  }

  /** Ends every job, and restarts HTCondor with these lines added to its stock configuration. */
  public void configure(String lines) {
    try {
      Path file = Files.writeString(harness.dir().resolve("added"), lines + "\n");
      Exit.of(harness.call("configure", file.toString()), Duration.ofMinutes(15)).outOrFail();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Switches the machine off and drops its disk. */
  @Override
  public void close() {
    harness.stop();
  }
}
