package org.condorcod.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Pool;

/** One run of {@code bin/condor_cod}, timed from before it is spawned until it has ended. */
record Launch(long nanos, String out) {
  static Launch of(Pool pool, Path sessions, String... args)
      throws IOException, InterruptedException {
    ProcessBuilder command = Launcher.ofCheckout().command(args).redirectError(Redirect.INHERIT);
    command.environment().putAll(pool.environment());
    command.environment().put("CONDOR_COD_SESSION_CACHE", sessions.toString());
    long start = System.nanoTime();
    Process process = command.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    int status = process.waitFor();
    long nanos = System.nanoTime() - start;
    assertThat(status).as("the status of condor_cod " + args[0]).isZero();
    return new Launch(nanos, out.strip());
  }
}
