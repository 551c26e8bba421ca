package org.condorcod.cli.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclFileAttributeView;
import org.junit.jupiter.api.Test;

class WindowsTest {
  @Test
  void anIdFileIsItsOwnersAlone() throws IOException {
    try (FileSystem windows =
        Jimfs.newFileSystem(Configuration.windows().toBuilder().setAttributeViews("acl").build())) {
      Path path = windows.getPath("claim.id");
      try (PrivateFile file = PrivateFile.prepare(path)) {
        file.commit("id");
      }

      AclFileAttributeView view = Files.getFileAttributeView(path, AclFileAttributeView.class);
      assertThat(view.getAcl()).extracting(AclEntry::principal).containsExactly(view.getOwner());
      assertThat(Files.readString(path)).isEqualTo("id");
    }
  }

  @Test
  void quotesProgramsAndTheStubFollowThePlatform() {
    var windows = new Platform(true);

    assertThat(windows.quote("<a?b&c>#1")).isEqualTo("\"<a?b&c>#1\"");
    assertThat(new Platform(false).quote("<a?b&c>#1")).isEqualTo("'<a?b&c>#1'");
    assertThat(windows.programFile("ssh")).isEqualTo("ssh.exe");
    assertThatThrownBy(() -> windows.requireUnixFor("--stub"))
        .hasMessageStartingWith("--stub does not work on Windows");
  }
}
