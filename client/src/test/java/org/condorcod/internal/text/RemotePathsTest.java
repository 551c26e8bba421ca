package org.condorcod.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RemotePathsTest {
  @Test
  void aBackslashSeparatesOnlyOnWindows() {
    assertThat(RemotePaths.of("out\\r.txt", "\\")).isEqualTo("out/r.txt");
    assertThat(RemotePaths.of("out\\r.txt", "/")).isEqualTo("out\\r.txt");
  }

  @Test
  void aPathFromTheRootGetsNoDriveOnWindows() throws IOException {
    // Jimfs has no paths without a drive, so this stands for one. It cannot be made absolute.
    try (FileSystem windows = Jimfs.newFileSystem(Configuration.windows())) {
      InvocationHandler usr =
          (proxy, method, arguments) ->
              switch (method.getName()) {
                case "toString" -> "\\usr\\lib";
                case "getFileSystem" -> windows;
                default -> throw new AssertionError(method);
              };
      Path path =
          (Path)
              Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Path.class}, usr);

      assertThat(RemotePaths.of(RemotePaths.absolute(path))).isEqualTo("/usr/lib");
    }
  }
}
