package org.condorcod.cli.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * A file for a key: it appears whole or not at all, and only its owner can read it. It is prepared
 * before anything is claimed, so that a bad path loses no claim. A device or pipe is just written
 * to.
 */
public final class PrivateFile implements AutoCloseable {
  private static final int MAX_LINKS = 40;

  private final Path target;
  private final @Nullable Path draft;
  private final FileChannel channel;
  private boolean committed;

  private PrivateFile(Path target, @Nullable Path draft, FileChannel channel) {
    this.target = target;
    this.draft = draft;
    this.channel = channel;
  }

  /** Makes sure that the file can be written. An existing one stays as it is for now. */
  public static PrivateFile prepare(Path path) {
    try {
      Path target = path.toAbsolutePath();
      for (int i = 0; i < MAX_LINKS && !isDescriptor(target) && Files.isSymbolicLink(target); i++) {
        target = target.resolveSibling(Files.readSymbolicLink(target));
      }
      boolean exists = Files.exists(target);
      if (isDescriptor(target)
          || Files.isSymbolicLink(target)
          || (exists && !Files.isRegularFile(target))) {
        return new PrivateFile(target, null, FileChannel.open(target, WRITE, APPEND));
      }
      if (exists && !Files.isWritable(target)) {
        throw new AccessDeniedException(target.toString());
      }
      String unique = ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime());
      Path draft = target.resolveSibling(".condor_cod-" + unique);
      return new PrivateFile(target, draft, create(draft));
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  /**
   * Such a path may lead to a plain file, which others have open and which must not be replaced.
   */
  private static boolean isDescriptor(Path path) {
    return path.toString().matches("(?s)/(dev/fd|proc)(/.*)?");
  }

  private static FileChannel create(Path file) throws IOException {
    if (!file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      // Windows: it would inherit the folder's ACL.
      Files.createFile(file);
      AclFileAttributeView view = Files.getFileAttributeView(file, AclFileAttributeView.class);
      if (view != null) {
        view.setAcl(
            List.of(
                AclEntry.newBuilder()
                    .setType(AclEntryType.ALLOW)
                    .setPrincipal(view.getOwner())
                    .setPermissions(AclEntryPermission.values())
                    .build()));
      }
      return FileChannel.open(file, WRITE);
    }
    var ownerOnly = PosixFilePermissions.asFileAttribute(Set.of(OWNER_READ, OWNER_WRITE));
    return FileChannel.open(file, Set.of(CREATE_NEW, WRITE), ownerOnly);
  }

  /** The existing file that a commit would replace, if any. */
  public Optional<Path> replaces() {
    return draft != null && Files.exists(target) ? Optional.of(target) : Optional.empty();
  }

  /** Writes the text, and puts the file in place. */
  public void commit(String text) {
    try {
      try (channel) {
        ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
        while (bytes.hasRemaining()) {
          channel.write(bytes);
        }
      }
      if (draft != null) {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        committed = true;
      }
    } catch (IOException e) {
      throw failure(target, e);
    }
  }

  public boolean isCommitted() {
    return committed;
  }

  /** Deletes the committed file, because its content is no longer true. */
  public void retract() {
    if (committed) {
      delete(target);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException ignored) {
      // Nothing is lost: a commit closes the channel itself.
    }
    if (draft != null && !committed) {
      delete(draft);
    }
  }

  private static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException ignored) {
      // The failure that led here is the one to report.
    }
  }

  private static CodException failure(Path path, IOException e) {
    String cause;
    if (e instanceof NoSuchFileException) {
      cause = "its folder does not exist";
    } else if (e instanceof AccessDeniedException) {
      cause = "you may not write to it, or to its folder";
    } else {
      cause = e instanceof FileSystemException fs ? fs.getReason() : e.getMessage();
    }
    return new CodException(
        Reason.FILE_ERROR,
        "Cannot write "
            + path
            + ": "
            + (cause == null ? "interrupted" : cause)
            + ". Choose another file.",
        e);
  }
}
