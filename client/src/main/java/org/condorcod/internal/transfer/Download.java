package org.condorcod.internal.transfer;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static org.condorcod.internal.transfer.Attributes.ALL;
import static org.condorcod.internal.transfer.Attributes.OWNER;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * One path's entries, collected in a private folder. Only files and folders are made there, so no
 * entry can lead through a link. After its first problem it takes nothing more.
 */
final class Download {
  private static final Log LOG = Log.of(Download.class);

  /** A folder must stay writable until it is in place, and gets these last. */
  private record Folder(String below, int mode, FileTime modified) {}

  private final String root;
  private final Path staged;
  private final Attributes attributes;
  private final List<Folder> folders = new ArrayList<>();

  /** Links and special files. A link to a file leaves this set when it comes again as a file. */
  private final Set<String> skipped = new LinkedHashSet<>();

  private @Nullable String problem;
  private @Nullable String firstLeftOut;
  private int leftOut;

  /** Of the current entry. */
  private String name = "";

  private Path place;
  private @Nullable OutputStream file;

  Download(String root, Path staged, Attributes attributes) {
    this.root = root;
    this.staged = staged;
    this.place = staged;
    this.attributes = attributes;
  }

  /** An entry's name without the dots and the last slash that tar leaves in {@code ./a/./b/}. */
  static String plain(String name) {
    String plain = (name.endsWith("/") ? name : name + "/").replace("/./", "/").replace("/./", "/");
    return plain.substring(0, plain.length() - 1);
  }

  /** Makes the entry's file or folder. {@link #write} and {@link #end} follow. */
  void begin(TarArchiveEntry entry) {
    name = plain(entry.getName());
    if (problem != null) {
      return;
    } else if (!Names.isText(name)) {
      fail("it holds a name that is not UTF-8: " + Names.shown(name));
    } else if (!isInside(name) || (entry.isLink() && !isInside(plain(entry.getLinkName())))) {
      fail("the job sent a path outside it");
    } else {
      try {
        create(entry);
      } catch (InvalidPathException e) {
        firstLeftOut = leftOut++ == 0 ? Names.shown(name) : firstLeftOut;
      } catch (IOException e) {
        cannotWrite(e);
      }
    }
  }

  void write(byte[] bytes, int count) {
    try {
      if (file != null && problem == null) {
        file.write(bytes, 0, count);
      }
    } catch (IOException e) {
      cannotWrite(e);
    }
  }

  void end(TarArchiveEntry entry) {
    if (file != null) {
      closeFile();
      attributes.setTime(place, entry.getLastModifiedTime());
      attributes.setNewFileMode(place, entry.getMode());
    }
  }

  void closeFile() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      cannotWrite(e);
    }
    file = null;
  }

  void fail(String why) {
    problem = Objects.requireNonNullElse(problem, why);
  }

  /** Why nothing of it may be moved into place. */
  Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  /** What is missing only because this machine forbids its name, as Windows does a colon. */
  Optional<String> leftOut() {
    String others = leftOut > 1 ? " and " + (leftOut - 1) + " more" : "";
    return Optional.ofNullable(firstLeftOut)
        .map(first -> "all arrived but " + first + others + ", which cannot be so named here");
  }

  /** Returns where it now is. */
  Path moveTo(Path named, Merge merge) throws IOException {
    // The user named this path, so a link to a folder counts as that folder.
    Path target = !folders.isEmpty() && Files.isDirectory(named) ? named.toRealPath() : named;
    merge.move(staged, target);
    for (String each : skipped) {
      LOG.warn("Not downloaded, as it is not a file or a real folder: " + Names.shown(each));
    }
    return target;
  }

  /** Gives the folders their times and their owner's bits, from the inside out. */
  void finishFolders(Path target, Path except) {
    for (int i = folders.size() - 1; i >= 0; i--) {
      Folder folder = folders.get(i);
      Path path = join(target, folder.below());
      if (!path.equals(except)) {
        attributes.setTime(path, folder.modified());
        attributes.setMode(path, OWNER, folder.mode());
      }
    }
  }

  private void create(TarArchiveEntry entry) throws IOException {
    byte kind = entry.getLinkFlag();
    if (entry.isDirectory()) {
      attributes.setMode(Files.createDirectory(placeOf(name)), ALL, entry.getMode() | OWNER);
      folders.add(new Folder(below(name), entry.getMode(), entry.getLastModifiedTime()));
    } else if (kind == TarConstants.LF_NORMAL || kind == TarConstants.LF_OLDNORM) {
      openFile();
    } else if (entry.isLink() && !skipped.contains(plain(entry.getLinkName()))) {
      Path original = placeOf(plain(entry.getLinkName()));
      Files.copy(original, openFile());
    } else if (name.equals(root)) {
      fail("the job cannot read " + Names.shown(name) + " as a file");
    } else {
      skipped.add(name);
    }
  }

  private OutputStream openFile() throws IOException {
    skipped.remove(name);
    place = placeOf(name);
    file = Files.newOutputStream(place, CREATE_NEW);
    return file;
  }

  private boolean isInside(String path) {
    String closed = path + "/";
    return closed.startsWith(root + "/") && !closed.contains("/../");
  }

  private String below(String path) {
    return path.substring(Math.min(root.length() + 1, path.length()));
  }

  private Path placeOf(String path) {
    return join(staged, below(path));
  }

  /** Not {@code resolve}, which on Windows would take {@code C:x} for a path on another drive. */
  private static Path join(Path top, String below) {
    return top.getFileSystem().getPath(top.toString(), below);
  }

  /** Names the entry, and not its place in the private folder. */
  private void cannotWrite(IOException e) {
    String why = e instanceof FileSystemException known ? known.getReason() : e.getMessage();
    fail("cannot write " + Names.shown(name) + " here" + (why == null ? "" : ": " + why));
  }
}
