package org.condorcod.internal.run;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/**
 * The files and folders to upload, each folder before its contents.
 *
 * @param bytes the size of all the files together
 */
record UploadList(List<Entry> entries, long bytes) {
  static final long MOST_BYTES = 1L << 30;
  static final int MOST_ENTRIES = 100_000;

  /** {@code name} is the path in the job's working folder. */
  record Entry(Path source, String name, boolean isFolder, long size, boolean runnable) {}

  /** Lists all that the paths stand for. Fails if something cannot be read or is past a limit. */
  static UploadList of(List<Path> paths) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    long bytes = 0;
    for (Path path : paths) {
      try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
        for (Iterator<Path> each = tree.iterator(); each.hasNext(); ) {
          Entry entry = entry(path, each.next());
          add(entry, entries);
          bytes += entry.size();
          checkLimits(entries.size(), bytes);
        }
      } catch (IOException e) {
        throw unreadable(path, e);
      } catch (UncheckedIOException e) {
        throw unreadable(path, e.getCause());
      }
    }
    return new UploadList(List.copyOf(entries.values()), bytes);
  }

  static CodException unreadable(Path path, @Nullable IOException cause) {
    String why =
        cause instanceof NoSuchFileException
            ? "it does not exist"
            : cause instanceof FileSystemLoopException
                ? "the link " + cause.getMessage() + " leads back into it"
                : "cannot read " + (cause == null ? "it" : cause.getMessage());
    return cannotUpload(path, why);
  }

  static CodException cannotUpload(Path path, String why) {
    return new CodException(Reason.FILE_ERROR, "Cannot upload " + path + ": " + why + ".");
  }

  private static Entry entry(Path root, Path file) throws IOException {
    String name = nameOf(root, file);
    if (name.indexOf('\uFFFD') >= 0) {
      throw cannotUpload(file, "its name is not valid text in this locale");
    } else if (Files.isDirectory(file)) {
      return new Entry(file, name, true, 0, false);
    } else if (!Files.isRegularFile(file)) {
      throw cannotUpload(file, "it is not a file or a folder, nor a link to one");
    } else if (!Files.isReadable(file)) {
      throw cannotUpload(file, "you may not read it");
    }
    return new Entry(file, name, false, Files.size(file), Files.isExecutable(file));
  }

  private static String nameOf(Path root, Path file) {
    String last = String.valueOf(root.getFileName());
    boolean contentsOnly = root.getFileName() == null || List.of("", ".", "..").contains(last);
    StringBuilder name = new StringBuilder(contentsOnly ? "." : "./" + last);
    for (Path part : root.relativize(file)) {
      name.append(part.toString().isEmpty() ? "" : "/" + part);
    }
    return name.toString();
  }

  /** Folders of one name are merged. Files of one name would overwrite each other. */
  private static void add(Entry entry, Map<String, Entry> entries) {
    Entry other = entries.putIfAbsent(entry.name(), entry);
    if (other != null && !(other.isFolder() && entry.isFolder())) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "Both "
              + other.source()
              + " and "
              + entry.source()
              + " would be uploaded as "
              + entry.name()
              + ". Rename one, or upload the folders that hold them.");
    }
  }

  private static void checkLimits(int entries, long bytes) {
    if (entries > MOST_ENTRIES || bytes > MOST_BYTES) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "The uploads are over the limit of "
              + (bytes > MOST_BYTES ? "1 GiB" : "100,000 files and folders")
              + ". Pack them smaller, or have the job fetch them.");
    }
  }
}
