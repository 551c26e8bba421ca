package org.condorcod.internal.transfer;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Log;

/** The files and folders to upload. It does not change, so all copies of a program share one. */
public final class UploadList {
  private static final Log LOG = Log.of(UploadList.class);
  private static final long MOST_BYTES = 1L << 30;
  private static final int MOST_ENTRIES = 100_000;

  /**
   * A local folder, and its name in the job. Its entries share it, which keeps long paths cheap.
   */
  record Parent(Path source, String name) {}

  /** A file or a folder, with its size when it was listed. */
  record Entry(Parent parent, String lastName, boolean isFolder, long size) {
    Path source() {
      return parent.source().resolve(lastName);
    }

    /** The path in the job's working folder. */
    String name() {
      return parent.name() + "/" + lastName;
    }
  }

  private final List<Entry> files = new ArrayList<>();
  private final List<Entry> folders = new ArrayList<>();
  private long bytes;

  private UploadList() {}

  /** Lists all that the paths stand for. Fails if something cannot be read or is past a limit. */
  public static UploadList of(List<Path> paths) {
    var list = new UploadList();
    Map<String, Map<String, Entry>> taken = new HashMap<>();
    for (Path path : paths) {
      try {
        var follow = Set.of(FileVisitOption.FOLLOW_LINKS);
        Files.walkFileTree(path, follow, Integer.MAX_VALUE, list.new Lister(path, taken));
      } catch (IOException e) {
        throw unreadable(path, e);
      }
    }
    return list;
  }

  /** The size of all the files together. */
  public long bytes() {
    return bytes;
  }

  public boolean isEmpty() {
    return count() == 0;
  }

  List<Entry> files() {
    return files;
  }

  /** Each comes before those inside it. */
  List<Entry> folders() {
    return folders;
  }

  private int count() {
    return files.size() + folders.size();
  }

  static CodException unreadable(Path path, IOException cause) {
    String why =
        cause instanceof NoSuchFileException
            ? "it does not exist"
            : cause instanceof FileSystemLoopException
                ? "the link " + cause.getMessage() + " leads back into it"
                : "cannot read " + cause.getMessage();
    return cannotUpload(path, why);
  }

  static CodException cannotUpload(Path path, String why) {
    String message = "Cannot upload " + path + ": " + why + ".";
    return new CodException(Reason.FILE_ERROR, Names.printable(message));
  }

  /** Adds what one path stands for. */
  private final class Lister extends SimpleFileVisitor<Path> {
    private final Path root;
    private final Deque<Parent> parents = new ArrayDeque<>();

    /** The entries so far, by their folder's name in the job and then their own. */
    private final Map<String, Map<String, Entry>> taken;

    Lister(Path root, Map<String, Map<String, Entry>> taken) {
      this.root = root;
      this.taken = taken;
      parents.push(new Parent(root.resolveSibling(""), "."));
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      Path last = folder.getFileName();
      boolean contentsOnly = last == null || List.of("", ".", "..").contains(last.toString());
      parents.push(new Parent(folder, contentsOnly ? "." : add(folder, true, 0).name()));
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, IOException failure) throws IOException {
      parents.pop();
      return super.postVisitDirectory(folder, failure);
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      if (attributes.isRegularFile() && Files.isReadable(file)) {
        add(file, false, attributes.size());
      } else if (attributes.isRegularFile() || isOutOfReach(file)) {
        throw cannotUpload(file, "you may not read it");
      } else if (file.equals(root)) {
        throw cannotUpload(file, "it is not a file or a folder, nor a link to one");
      } else {
        LOG.warn("Not uploaded, as it is not a file or a folder: " + Names.printable("" + file));
      }
      return FileVisitResult.CONTINUE;
    }

    /** Folders of one name are merged. Files of one name would overwrite each other. */
    private Entry add(Path source, boolean isFolder, long size) {
      var entry = new Entry(parents.getFirst(), "" + source.getFileName(), isFolder, size);
      if (!Names.isText(entry.lastName())) {
        throw cannotUpload(source, "its name is not valid text in this locale");
      }
      Entry other =
          taken
              .computeIfAbsent(entry.parent().name(), name -> new HashMap<>())
              .putIfAbsent(entry.lastName(), entry);
      if (other == null) {
        (isFolder ? folders : files).add(entry);
        bytes += size;
        checkLimits();
      } else if (!other.isFolder() || !isFolder) {
        throw clash(other, entry);
      }
      return entry;
    }
  }

  /** Tells a link into a closed folder from one that leads nowhere. */
  private static boolean isOutOfReach(Path link) {
    try {
      Files.size(link);
      return false;
    } catch (IOException e) {
      return e instanceof AccessDeniedException;
    }
  }

  private static CodException clash(Entry first, Entry second) {
    String both = first.source() + " and " + second.source();
    return new CodException(
        Reason.INVALID_ARGUMENT,
        Names.printable("Both " + both + " would be uploaded as " + second.name())
            + ". Rename one, or upload the folders that hold them.");
  }

  private void checkLimits() {
    if (count() > MOST_ENTRIES || bytes > MOST_BYTES) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "The uploads are over the limit of "
              + (bytes > MOST_BYTES ? "1 GiB" : "100,000 files and folders")
              + ". Pack them smaller, or have the job fetch them.");
    }
  }
}
