package org.condorcod.internal.security;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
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
      PrivatePaths.createFolder(folder);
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
      PrivatePaths.createFile(draft);
      Files.write(draft, content, StandardOpenOption.WRITE);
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

  private static boolean isPrivate(Path path) throws IOException {
    boolean isPrivate = PrivatePaths.isPrivate(path);
    if (!isPrivate) {
      LOG.debug(() -> "Not using " + path + " for sessions: other users have access to it");
    }
    return isPrivate;
  }
}
