package org.condorcod.internal.transfer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import org.condorcod.internal.text.Log;

/**
 * Reads modes and times, and sets those of downloads. Some file systems have neither, and a shared
 * folder may be someone else's, so a refusal is only a warning, and is given once.
 */
final class Attributes {
  static final int OWNER = 0700;
  static final int GROUP = 0070;
  static final int OTHERS = 0007;
  static final int ALL = 0777;

  private static final Log LOG = Log.of(Attributes.class);

  private final FileTime now = FileTime.fromMillis(System.currentTimeMillis());
  private int newFileMode = -1;
  private boolean warned;

  static BasicFileAttributes read(Path path) throws IOException {
    return FileTrees.hasModes(path)
        ? Files.readAttributes(path, PosixFileAttributes.class)
        : Files.readAttributes(path, BasicFileAttributes.class);
  }

  /** The permission bits among what was {@link #read}. Windows says only what may be run. */
  @SuppressWarnings("EnumOrdinal") // The constants are in the order of their bits.
  static int permissions(Path path, BasicFileAttributes attributes) {
    if (!(attributes instanceof PosixFileAttributes posix)) {
      return Files.isExecutable(path) ? 0755 : 0644;
    }
    int bits = 0;
    for (PosixFilePermission permission : posix.permissions()) {
      bits |= 0400 >> permission.ordinal();
    }
    return bits;
  }

  /** With its set-id bits. */
  static int modeOf(Path path) throws IOException {
    return FileTrees.hasModes(path) ? (Integer) Files.getAttribute(path, "unix:mode") : ALL;
  }

  void setTime(Path path, FileTime modified) {
    try {
      Files.getFileAttributeView(path, BasicFileAttributeView.class).setTimes(modified, now, null);
    } catch (IOException e) {
      warn(e);
    }
  }

  /** For new files, which all start with one mode and mostly keep it. */
  void setNewFileMode(Path file, int mode) {
    try {
      newFileMode = newFileMode < 0 ? modeOf(file) & ALL : newFileMode;
    } catch (IOException e) {
      warn(e);
    }
    if ((mode & ALL) != newFileMode) {
      setMode(file, ALL, mode);
    }
  }

  /** Sets these bits of the mode. The others stay, such as a shared folder's set-group-id bit. */
  void setMode(Path path, int bits, int mode) {
    try {
      int before = modeOf(path);
      int after = (before & ~bits) | (mode & bits);
      if (after != before && FileTrees.hasModes(path)) {
        Files.setAttribute(path, "unix:mode", after & 07777);
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  private void warn(IOException failure) {
    if (!warned) {
      warned = true;
      LOG.warn("Some downloads cannot keep their modes or times: " + FileTrees.describe(failure));
    }
  }
}
