package org.condorcod.cli.internal.options;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.condorcod.CodClient;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.ProcessEnvironment;
import org.condorcod.cli.internal.startup.KernelRandom;

/** The options that set up the library's client. */
public final class ClientOptions {
  public static final Option TIMEOUT =
      Option.value("timeout", "TIME", "Give up after this long; 0 for never. Default: 30s.")
          .fromOriginal();
  public static final Option TOKEN =
      Option.value(
          "token", "FILE", "Authenticate with the IDTOKEN in this file, and nothing else.");
  public static final Option GRACE =
      Option.value("grace", "TIME", "How long a job gets between TERM and KILL. Default: 10s.");
  public static final Option NO_SECOND_CLAIM =
      Option.flag(
          "no-second-claim",
          "If the startd cannot signal a job, fail. Default: signal it through a second claim.");

  /** For any subcommand that talks to a daemon. */
  public static final List<Option> BASIC = List.of(TIMEOUT, TOKEN);

  /** For a subcommand that may end a job. */
  public static final List<Option> ALL = List.of(GRACE, NO_SECOND_CLAIM, TIMEOUT, TOKEN);

  public static final String SESSION_CACHE = "CONDOR_COD_SESSION_CACHE";
  public static final Duration FOR_EVER = Duration.ofDays(3650);
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

  private ClientOptions() {}

  /** A builder with the user's configuration and cached sessions, and these options. */
  public static CodClient.Builder builder(Invocation call) {
    CodClient.Builder client = CodClient.builder().environment(call.shell().environment());
    if (KernelRandom.isAvailable()) {
      client.random(new KernelRandom());
    }
    Optional<Path> sessions = sessionFolder(call.shell());
    if (sessions.isPresent()) {
      client.sessionFolder(sessions.get());
    }
    return configure(client, call);
  }

  /** Applies these options. */
  public static CodClient.Builder configure(CodClient.Builder client, Invocation call) {
    Optional<Duration> grace = call.duration(GRACE);
    if (grace.isPresent()) {
      client.grace(grace.get());
    }
    client.timeout(timeoutInForce(call));
    Optional<Path> token = call.path(TOKEN);
    if (token.isPresent()) {
      client.tokenFile(token.get());
    }
    return client.signalJobs(!call.has(NO_SECOND_CLAIM));
  }

  /** The default grows with --grace, because the grace period may use only half of the timeout. */
  public static Duration timeoutInForce(Invocation call) {
    Duration grace = call.duration(GRACE).orElse(Duration.ZERO);
    return timeout(call).orElse(DEFAULT_TIMEOUT.plus(grace.multipliedBy(2)));
  }

  public static Optional<Duration> timeout(Invocation call) {
    Optional<Duration> given = call.duration(TIMEOUT);
    return given.isPresent() && given.get().isZero() ? Optional.of(FOR_EVER) : given;
  }

  private static Optional<Path> sessionFolder(ProcessEnvironment shell) {
    String chosen = shell.environment().get(SESSION_CACHE);
    if (chosen != null) {
      return chosen.isEmpty() ? Optional.empty() : Optional.of(shell.directory().resolve(chosen));
    }
    for (String variable : List.of("XDG_CACHE_HOME", "LOCALAPPDATA", "HOME")) {
      Path base = Path.of(shell.variable(variable).orElse(""));
      if (base.isAbsolute()) {
        Path cache = variable.equals("HOME") ? base.resolve(".cache") : base;
        return Optional.of(cache.resolve(ProcessEnvironment.NAME).resolve("sessions"));
      }
    }
    return Optional.empty();
  }
}
