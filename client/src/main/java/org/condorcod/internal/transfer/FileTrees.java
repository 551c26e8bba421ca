package org.condorcod.internal.transfer;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.condorcod.internal.text.Log;

/** Local folders and their permissions. */
public final class FileTrees {
  private static final Log LOG = Log.of(FileTrees.class);

  private FileTrees() {}

  /** Sets permissions such as {@code rw-r--r--}, on a file system that has them. */
  public static void permit(Path path, String permissions) throws IOException {
    if (hasModes(path)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }
  }

  /** Deletes a folder with all that it holds, and follows no link. A failure is a warning. */
  public static void delete(Path folder) {
    try {
      Files.walkFileTree(folder, new Deleter());
    } catch (IOException e) {
      LOG.warn("Cannot remove " + folder + ": " + describe(e));
    }
  }

  /** The JDK's message is often only a path. */
  static String describe(Exception failure) {
    String message = Names.shown(String.valueOf(failure.getMessage()));
    if (failure instanceof FileAlreadyExistsException) {
      return message + " is not a folder";
    }
    return failure instanceof AccessDeniedException ? "no permission for " + message : message;
  }

  static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  private static final class Deleter extends SimpleFileVisitor<Path> {
    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
      Files.deleteIfExists(file);
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
      if (failure instanceof NoSuchFileException) {
        return FileVisitResult.CONTINUE;
      }
      throw failure;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, IOException failure) throws IOException {
      Files.deleteIfExists(folder);
      return FileVisitResult.CONTINUE;
    }
  }
}
