package org.condorcod.cli.gateway;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.OptionalInt;
import java.util.Set;

/** A file's permissions as a number, such as 0644. On Windows there are none to read or set. */
final class FileModes {
  private static final boolean POSIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

  private FileModes() {}

  static OptionalInt of(Path path) throws IOException {
    return POSIX
        ? OptionalInt.of(
            Files.getPosixFilePermissions(path).stream().mapToInt(FileModes::bit).sum())
        : OptionalInt.empty();
  }

  static void set(Path path, int mode) throws IOException {
    if (POSIX) {
      Set<PosixFilePermission> permissions = EnumSet.allOf(PosixFilePermission.class);
      permissions.removeIf(permission -> (mode & bit(permission)) == 0);
      Files.setPosixFilePermissions(path, permissions);
    }
  }

  private static int bit(PosixFilePermission permission) {
    return switch (permission) {
      case OWNER_READ -> 0400;
      case OWNER_WRITE -> 0200;
      case OWNER_EXECUTE -> 0100;
      case GROUP_READ -> 040;
      case GROUP_WRITE -> 020;
      case GROUP_EXECUTE -> 010;
      case OTHERS_READ -> 04;
      case OTHERS_WRITE -> 02;
      case OTHERS_EXECUTE -> 01;
    };
  }
}
