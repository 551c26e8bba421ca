package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.condorcod.error.Reason;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/** FS_REMOTE has no stored credential, so none can expire. */
@ParameterizedClass
@Versions
class FsRemoteIT {
  @Parameter Condor version;
  private MethodPool user;

  @BeforeEach
  void start() {
    user = new MethodPool(version, Method.FS_REMOTE);
  }

  @Test
  void carriesRequestRunAndRelease() throws IOException {
    user.worksAs("coduser@pool.test");
    assertThat(user.file("remote")).isEmptyDirectory();
  }

  @Test
  void missingOrWrongFolderSetting() {
    for (String folder : List.of("", "/elsewhere")) {
      assertThat(user.withSetting("FS_REMOTE_DIR", folder).failure())
          .contains("the daemon asked for the folder " + user.file("remote"), "FS_REMOTE_DIR");
    }
  }

  /** The pool sees its own root folder under any path outside /tmp. */
  @Test
  void folderThatTheDaemonDoesNotShare() {
    try (Pool pool = Pool.start(version, "fs-remote", "FS_REMOTE_DIR = /var/tmp")) {
      assertThat(
              Cod.failure(
                  Reason.AUTHENTICATION_FAILED, () -> TokenIT.identify(pool, null, Map.of())))
          .contains("both machines must mount the same /var/tmp");
    }
  }
}
