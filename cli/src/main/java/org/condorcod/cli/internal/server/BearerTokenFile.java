package org.condorcod.cli.internal.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.UUID;
import org.condorcod.cli.gateway.BearerToken;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.PrivateFile;

/** The file from which a gRPC server and its callers take the bearer token. */
final class BearerTokenFile implements AutoCloseable {
  static final Option OPTION =
      Option.value(
          "bearer-token-file",
          "FILE",
          "The token that gRPC calls must send. If FILE is missing, it is created with mode 0600."
              + " Default: a temporary file, named on stderr.");

  private final Path path;
  private final boolean temporary;

  private BearerTokenFile(Path path, boolean temporary) {
    this.path = path.toAbsolutePath();
    this.temporary = temporary;
  }

  /** The file that the option names, or a temporary one. It is created if it is missing. */
  static BearerTokenFile open(Invocation call) {
    Path path = call.path(OPTION).orElseGet(BearerTokenFile::temporaryName);
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      try (PrivateFile file = PrivateFile.prepare(path)) {
        file.commit(BearerToken.generate());
      }
    }
    return new BearerTokenFile(path, !call.has(OPTION));
  }

  Path path() {
    return path;
  }

  BearerToken token() {
    return BearerToken.read(path);
  }

  @Override
  public void close() {
    try {
      if (temporary) {
        Files.deleteIfExists(path);
      }
    } catch (IOException ignored) {
      // The server has stopped, so the token is useless.
    }
  }

  private static Path temporaryName() {
    return Path.of(System.getProperty("java.io.tmpdir"), "condor_cod-" + UUID.randomUUID());
  }
}
