package org.condorcod.internal.security;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.security.crypto.Keys;
import org.condorcod.internal.text.Log;

/**
 * Sessions kept between processes: one file for each daemon and set of security settings, in a
 * folder that only the user can enter. An error here only costs a new handshake.
 */
public final class SessionFolder {
  private static final Log LOG = Log.of(SessionFolder.class);
  private static final String SUFFIX = ".session";
  private static final int MAX_FILE_BYTES = 64 * 1024;
  private static final int NAME_BYTES = 12;

  private final Path folder;
  private final Policy policy;
  private final AtomicBoolean swept = new AtomicBoolean();

  public SessionFolder(Path folder, Policy policy) {
    this.folder = folder;
    this.policy = policy;
  }

  public List<Session> load(DaemonAddress daemon) {
    Path file = fileOf(daemon);
    try {
      if (!isPrivate(folder) || !isPrivate(file)) {
        return List.of();
      }
      try (InputStream in = Files.newInputStream(file)) {
        return new SessionFormat(policy).decode(in.readNBytes(MAX_FILE_BYTES));
      }
    } catch (IOException | UnsupportedOperationException e) {
      LOG.debug(() -> "No kept session for " + daemon + ": " + e);
      return List.of();
    }
  }

  /** Replaces the file by renaming, so that a concurrent run reads all of one version. */
  public void save(DaemonAddress daemon, List<Session> sessions) {
    try {
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(owner("rwx")));
      if (!isPrivate(folder)) {
        return;
      }
      if (sessions.isEmpty()) {
        Files.deleteIfExists(fileOf(daemon));
      } else {
        write(fileOf(daemon), new SessionFormat(policy).encode(sessions));
      }
      if (!swept.getAndSet(true)) {
        sweep();
      }
    } catch (IOException | UnsupportedOperationException e) {
      LOG.debug(() -> "Cannot keep the session for " + daemon + ": " + e);
    }
  }

  private void write(Path file, byte[] content) throws IOException {
    Path draft = named(policy.random().next(NAME_BYTES));
    try {
      try (SeekableByteChannel out =
          Files.newByteChannel(
              draft,
              Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
              PosixFilePermissions.asFileAttribute(owner("rw-")))) {
        out.write(ByteBuffer.wrap(content));
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Removes the files, temporary ones included, whose sessions have all expired. */
  private void sweep() throws IOException {
    long oldest = System.currentTimeMillis() - SessionFormat.LIFETIME_MILLIS;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        if (file.toString().endsWith(SUFFIX) && file.toFile().lastModified() < oldest) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  private Path fileOf(DaemonAddress daemon) {
    return named(Keys.sha256(daemon + "\n" + policy.fingerprint()));
  }

  private Path named(byte[] name) {
    return folder.resolve(HexFormat.of().formatHex(name, 0, NAME_BYTES) + SUFFIX);
  }

  /** The owner counts too: root can read anybody's files, and must not act on what they hold. */
  private static boolean isPrivate(Path path) throws IOException {
    PosixFileAttributes attributes =
        Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    boolean isPrivate =
        (attributes.isDirectory() || attributes.isRegularFile())
            && owner("rwx").containsAll(attributes.permissions())
            && attributes.owner().getName().equals(ownName());
    if (!isPrivate) {
      LOG.debug(() -> "Not using " + path + " for sessions: other users have access to it");
    }
    return isPrivate;
  }

  /** A uid with no account, as in a container, is "?" to Java, and a number as a file's owner. */
  private static String ownName() throws IOException {
    String name = System.getProperty("user.name");
    return name.equals("?") ? Files.getOwner(Path.of("/proc/self")).getName() : name;
  }

  private static Set<PosixFilePermission> owner(String permissions) {
    return PosixFilePermissions.fromString(permissions + "------");
  }
}
