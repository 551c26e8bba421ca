package org.condorcod.internal.transfer;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.condorcod.internal.transfer.Attributes.ALL;
import static org.condorcod.internal.transfer.Attributes.GROUP;
import static org.condorcod.internal.transfer.Attributes.OTHERS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a file or folder into place. A file replaces the one there; a folder is merged into the one
 * there. It follows no link, and opens nothing that was private.
 */
final class Merge {
  private final Path destination;
  private final Attributes attributes;

  /** The mode of {@code destination} is left alone. */
  Merge(Path destination, Attributes attributes) {
    this.destination = destination;
    this.attributes = attributes;
  }

  /** Nothing is moved if a file and a folder, or a link and a folder, would meet. */
  void move(Path source, Path target) throws IOException {
    check(source, target);
    Path parent = target.getParent();
    if (parent != null && !Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    merge(source, target);
  }

  private void check(Path source, Path target) throws IOException {
    BasicFileAttributes there = find(target);
    if (there == null) {
      return;
    } else if (there.isDirectory() != Files.isDirectory(source)) {
      throw new IOException(
          target
              + (there.isDirectory()
                  ? " is a folder here, but a file there"
                  : " is a folder there, but not here"));
    } else if (there.isDirectory()) {
      // Our own read-only folder, perhaps from an earlier download, can be opened.
      if (!Files.isWritable(target) && !Files.getOwner(target).equals(Files.getOwner(source))) {
        throw new AccessDeniedException(target.toString());
      }
      for (Path name : namesIn(source)) {
        check(source.resolve(name), target.resolve(name));
      }
    }
  }

  private void merge(Path source, Path target) throws IOException {
    BasicFileAttributes there = find(target);
    if (there != null && there.isDirectory()) {
      // First, so that a private folder's files are never in an open one.
      if (!target.equals(destination)) {
        attributes.setMode(target, ALL, Attributes.modeOf(source) & ~closedBits(target));
      }
      for (Path name : namesIn(source)) {
        merge(source.resolve(name), target.resolve(name));
      }
      return;
    }
    if (there != null && there.isRegularFile()) {
      attributes.setMode(source, closedBits(target), 0);
    }
    Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** The bits of the group and of the others, for each of those that now has no access at all. */
  private static int closedBits(Path path) throws IOException {
    int mode = Attributes.modeOf(path);
    return ((mode & GROUP) == 0 ? GROUP : 0) | ((mode & OTHERS) == 0 ? OTHERS : 0);
  }

  private static @Nullable BasicFileAttributes find(Path path) throws IOException {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /** A list, because a folder that is read while its files leave may skip some. */
  private static List<Path> namesIn(Path folder) throws IOException {
    List<Path> names = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      children.forEach(child -> names.add(child.getFileName()));
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return names;
  }
}
