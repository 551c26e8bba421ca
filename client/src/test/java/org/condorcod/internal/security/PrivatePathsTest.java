package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclFileAttributeView;
import java.util.List;
import org.junit.jupiter.api.Test;

class PrivatePathsTest {
  @Test
  void onWindowsOnlyTheOwnerHasAccess() throws IOException {
    try (FileSystem windows =
        Jimfs.newFileSystem(Configuration.windows().toBuilder().setAttributeViews("acl").build())) {
      Path folder = windows.getPath("C:\\cache\\sessions");
      PrivatePaths.createFolder(folder);
      PrivatePaths.createFile(folder.resolve("file"));

      for (Path path : List.of(folder, folder.resolve("file"))) {
        AclFileAttributeView view = Files.getFileAttributeView(path, AclFileAttributeView.class);
        assertThat(view.getAcl()).extracting(AclEntry::principal).containsExactly(view.getOwner());
        assertThat(PrivatePaths.isPrivate(path)).isTrue();
        AclEntry own = view.getAcl().get(0);
        view.setAcl(
            List.of(
                own,
                AclEntry.newBuilder(own)
                    .setPrincipal(
                        windows.getUserPrincipalLookupService().lookupPrincipalByGroupName("Users"))
                    .build()));
        assertThat(PrivatePaths.isPrivate(path)).isFalse();
      }
    }
  }
}
