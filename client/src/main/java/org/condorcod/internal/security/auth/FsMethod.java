package org.condorcod.internal.security.auth;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.condorcod.Outcome;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;

/**
 * FS and FS_REMOTE: the daemon names a folder, we make it, and the daemon looks at who owns it
 * (condor_auth_fs.cpp).
 */
final class FsMethod implements AuthMethod {
  private static final Log LOG = Log.of(FsMethod.class);
  private static final int MADE = 0;
  private static final int NOT_MADE = -1;

  private final Config config;
  private final boolean remote;

  /** With {@code remote}, the folder is on a file system that both machines mount. */
  FsMethod(Config config, boolean remote) {
    this.remote = remote;
    this.config = config;
  }

  @Override
  public Optional<String> obstacle(Server server) {
    return File.separatorChar == '/' ? Optional.empty() : Optional.of("Windows does not have it");
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    String asked = channel.getString();
    channel.finishMessage();
    String parent = config.get(FsFolder.setting(remote)).orElse("/tmp");
    boolean bound = config.bool("SEC_FS_ENFORCE_CHANNEL_BINDING", true);
    // Daemons that share a port differ only by their socket. Before 25.14 they refuse a name with
    // it.
    Optional<String> socket =
        server.address().sharedPortId().filter(id -> server.version().isAtLeast(25, 14));
    FsFolder folder = new FsFolder(asked, parent, channel.peerAddress(), socket, bound, remote);
    Optional<String> problem = folder.problem().or(() -> make(folder.path()));
    if (problem.isPresent()) {
      report(channel, NOT_MADE, "");
      return new Rejected(problem.get());
    }
    try {
      return report(channel, MADE, folder.suffix())
          ? Unkeyed.ACCEPTED
          : new Rejected(
              "the daemon did not accept the folder that we made in "
                  + parent
                  + (remote
                      ? "; both machines must mount the same "
                      : "; FS works only on the daemon's own machine, where both sides see the same ")
                  + parent);
    } finally {
      remove(folder.path());
    }
  }

  @Override
  public String credential() {
    return System.getProperty("user.name");
  }

  /** Tells the daemon what we did, and returns whether that satisfied it. */
  private static boolean report(Channel channel, int result, String suffix) {
    channel.putInt(result);
    if (!suffix.isEmpty()) {
      channel.putString(suffix);
    }
    channel.endMessage();
    long verdict = channel.getInt();
    channel.finishMessage();
    return verdict == 0;
  }

  /** Makes the folder, or says why not. One that exists is somebody else's. */
  private static Optional<String> make(String folder) {
    try {
      Files.createDirectory(
          Path.of(folder),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      return Optional.empty();
    } catch (IOException | InvalidPathException e) {
      String why =
          e instanceof FileSystemException failure && failure.getReason() != null
              ? failure.getReason()
              : e.getClass().getSimpleName();
      return Optional.of("cannot make the folder " + folder + " (" + why + ")");
    }
  }

  private static void remove(String folder) {
    try {
      Files.deleteIfExists(Path.of(folder));
    } catch (IOException e) {
      LOG.warn("Cannot remove " + folder + ", which FS authentication made. Remove it by hand.");
    }
  }
}
