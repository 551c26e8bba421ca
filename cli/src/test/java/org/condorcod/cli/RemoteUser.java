package org.condorcod.cli;

import java.util.Map;
import java.util.stream.Stream;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Pool;

/**
 * An ordinary user of a {@code production} pool, on a submit node: with a token, no startd, and a
 * {@code /tmp} of their own, so that no folder is shared with the execute machine.
 */
public record RemoteUser(Pool pool) {
  /** The checkout is mounted again, since it may be under /tmp. */
  private static final String ENTER =
      """
      token=$(cat "$TOKEN")
      cd "$CHECKOUT"
      mount -t tmpfs tmpfs /tmp
      mkdir -p "$CHECKOUT" /tmp/work /tmp/tokens
      mount --no-canonicalize --rbind . "$CHECKOUT"
      (umask 077; echo "$token" >/tmp/tokens/token)
      cd /tmp/work
      """;

  RemoteUser(Condor version) {
    this(Pool.shared(version, "production"));
  }

  /** One whose home on the execute machine outlasts a job. */
  public static RemoteUser withHome(Condor version) {
    return new RemoteUser(Pool.shared(version, "production", "homes"));
  }

  public Exit run(String script) {
    return Exit.of(script(script));
  }

  public ProcessBuilder script(String text) {
    var shell =
        new UserShell(
            pool.newFolder(),
            Map.of(
                "CONDOR_CONFIG", "ONLY_ENV",
                "_CONDOR_COLLECTOR_HOST", pool.collector(),
                "_CONDOR_STARTD_HOST", "submit.invalid",
                "_CONDOR_SEC_TOKEN_DIRECTORY", "/tmp/tokens",
                "CONDOR_COD_SESSION_CACHE", "/tmp/sessions",
                "TOKEN", pool.token("coduser2").toString(),
                "CHECKOUT", Checkout.resolve("").toString()));
    ProcessBuilder builder = shell.script(ENTER + text);
    // A build that a script started in the background would hand down ignored signals.
    builder.command(
        Stream.concat(
                Stream.of("env", "--default-signal", "unshare", "--mount"),
                builder.command().stream())
            .toList());
    return builder;
  }
}
