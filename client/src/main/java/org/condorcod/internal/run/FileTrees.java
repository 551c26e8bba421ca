package org.condorcod.internal.run;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.condorcod.internal.text.Log;

/** Moves and deletes local folders with all that they hold. It follows no link inside them. */
final class FileTrees {
  private static final Log LOG = Log.of(FileTrees.class);

  private FileTrees() {}

  /**
   * Moves a file or folder to that place. A file replaces the one there; a folder is merged into
   * the one there. Nothing is moved if a file and a folder, or a link and a folder, would meet.
   */
  static void moveInto(Path source, Path place) throws IOException {
    // The user named this path, so a link to a folder counts as that folder.
    Path target =
        Files.isDirectory(source) && Files.isDirectory(place) ? place.toRealPath() : place;
    List<Path[]> moves = new ArrayList<>();
    plan(source, target, moves);
    Files.createDirectories(Objects.requireNonNullElse(target.getParent(), target));
    for (Path[] move : moves) {
      Files.move(move[0], move[1], StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private static void plan(Path source, Path target, List<Path[]> moves) throws IOException {
    boolean isFolder = Files.isDirectory(source);
    boolean meetsFolder = Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS);
    if (isFolder && meetsFolder) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(source)) {
        for (Path child : children) {
          plan(child, target.resolve(source.relativize(child)), moves);
        }
      }
    } else if (meetsFolder || (isFolder && Files.exists(target, LinkOption.NOFOLLOW_LINKS))) {
      throw new IOException(
          target
              + (meetsFolder
                  ? " is a folder here, but a file there"
                  : " is a folder there, but not here"));
    } else {
      moves.add(new Path[] {source, target});
    }
  }

  /** Lets all run the file who may read it. */
  static void makeRunnable(Path file) throws IOException {
    if (hasPermissions(file)) {
      String now = PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
      permit(file, now.replaceAll("(r.)-", "$1x"));
    }
  }

  static void permit(Path path, String permissions) throws IOException {
    if (hasPermissions(path)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }
  }

  static void delete(Path folder) {
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (NoSuchFileException e) {
      LOG.debug(() -> folder + " has gone already");
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("Cannot remove " + folder + ": " + describe(e));
    }
  }

  /** The JDK's message is often only a path. */
  static String describe(Exception failure) {
    String message = String.valueOf(failure.getMessage());
    return failure instanceof AccessDeniedException ? "no permission for " + message : message;
  }

  private static boolean hasPermissions(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
