package org.condorcod.internal.security;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Set;

/** Files and folders that only their owner can use: by their modes, or on Windows by their ACL. */
final class PrivatePaths {
  private static final String WINDOWS_ITSELF = "NT AUTHORITY\\SYSTEM";

  private PrivatePaths() {}

  /** Leaves a folder that exists as it is. */
  static void createFolder(Path folder) throws IOException {
    if (hasModes(folder)) {
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(owner("rwx")));
    } else if (!Files.exists(folder)) {
      restrict(Files.createDirectories(folder));
    }
  }

  static void createFile(Path file) throws IOException {
    if (hasModes(file)) {
      Files.createFile(file, PosixFilePermissions.asFileAttribute(owner("rw-")));
    } else {
      restrict(Files.createFile(file));
    }
  }

  /** The owner counts too: root can read anybody's files, and must not act on what they hold. */
  static boolean isPrivate(Path path) throws IOException {
    if (!hasModes(path)) {
      AclFileAttributeView view =
          Files.getFileAttributeView(path, AclFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
      if (view == null) {
        return false;
      }
      UserPrincipal owner = view.getOwner();
      return view.getAcl().stream()
          .allMatch(
              entry ->
                  entry.type() != AclEntryType.ALLOW
                      || entry.principal().equals(owner)
                      || entry.principal().getName().equals(WINDOWS_ITSELF));
    }
    PosixFileAttributes attributes =
        Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    return (attributes.isDirectory() || attributes.isRegularFile())
        && owner("rwx").containsAll(attributes.permissions())
        && attributes.owner().getName().equals(ownName());
  }

  private static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static void restrict(Path path) throws IOException {
    AclFileAttributeView view = Files.getFileAttributeView(path, AclFileAttributeView.class);
    if (view != null) {
      view.setAcl(
          List.of(
              AclEntry.newBuilder()
                  .setType(AclEntryType.ALLOW)
                  .setPrincipal(view.getOwner())
                  .setPermissions(AclEntryPermission.values())
                  .build()));
    }
  }

  /** A uid with no account, as in a container, is "?" to Java, and a number as a file's owner. */
  private static String ownName() throws IOException {
    String name = System.getProperty("user.name");
    return name.equals("?") ? Files.getOwner(Path.of("/proc/self")).getName() : name;
  }

  private static Set<PosixFilePermission> owner(String permissions) {
    return PosixFilePermissions.fromString(permissions + "------");
  }
}
