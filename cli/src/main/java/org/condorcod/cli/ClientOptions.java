package org.condorcod.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.condorcod.CodClient;

/** The options that set up the library's client. */
final class ClientOptions {
  static final Option TIMEOUT =
      Option.value(
              "timeout", "TIME", "Give up after this long: 30 seconds by default, 0 for never.")
          .fromOriginal();
  static final Option TOKEN =
      Option.value(
          "token", "FILE", "Authenticate with the IDTOKEN in this file, and nothing else.");
  static final Option GRACE =
      Option.value("grace", "TIME", "A job's time between TERM and KILL: 10 seconds by default.");
  static final Option NO_SECOND_CLAIM =
      Option.flag(
          "no-second-claim",
          "Where the startd cannot signal a job, fail instead of doing so through a second claim.");

  /** For any subcommand that talks to a daemon. */
  static final List<Option> BASIC = List.of(TIMEOUT, TOKEN);

  /** For one that may end a job. */
  static final List<Option> ALL = List.of(GRACE, NO_SECOND_CLAIM, TIMEOUT, TOKEN);

  static final String SESSION_CACHE = "CONDOR_COD_SESSION_CACHE";
  static final Duration FOR_EVER = Duration.ofDays(3650);
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(30);

  private ClientOptions() {}

  /** A builder with the user's configuration and kept sessions, and these options. */
  static CodClient.Builder builder(Call call) {
    CodClient.Builder client = CodClient.builder().environment(call.shell().environment());
    Optional<Path> sessions = sessionFolder(call.shell());
    if (sessions.isPresent()) {
      client.sessionFolder(sessions.get());
    }
    return configure(client, call);
  }

  /** Applies these options. */
  static CodClient.Builder configure(CodClient.Builder client, Call call) {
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

  /** Unless it is given, it makes room for the grace period, which may take half of it at most. */
  static Duration timeoutInForce(Call call) {
    Duration grace = call.duration(GRACE).orElse(Duration.ZERO);
    return timeout(call).orElse(USUAL_TIMEOUT.plus(grace.multipliedBy(2)));
  }

  static Optional<Duration> timeout(Call call) {
    Optional<Duration> given = call.duration(TIMEOUT);
    return given.isPresent() && given.get().isZero() ? Optional.of(FOR_EVER) : given;
  }

  private static Optional<Path> sessionFolder(Shell shell) {
    String chosen = shell.environment().get(SESSION_CACHE);
    if (chosen != null) {
      return chosen.isEmpty() ? Optional.empty() : Optional.of(shell.directory().resolve(chosen));
    }
    for (String variable : List.of("XDG_CACHE_HOME", "LOCALAPPDATA", "HOME")) {
      Path base = Path.of(shell.variable(variable).orElse(""));
      if (base.isAbsolute()) {
        Path cache = variable.equals("HOME") ? base.resolve(".cache") : base;
        return Optional.of(cache.resolve(Cli.NAME).resolve("sessions"));
      }
    }
    return Optional.empty();
  }
}
