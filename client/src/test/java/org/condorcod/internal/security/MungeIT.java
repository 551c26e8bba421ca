package org.condorcod.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

@ParameterizedClass
@Versions
class MungeIT {
  @Parameter Condor version;
  @TempDir Path folder;
  private MethodPool user;

  @BeforeEach
  void start() {
    user = new MethodPool(version, Method.MUNGE);
  }

  @Test
  void carriesRequestRunAndRelease() throws IOException {
    user.worksAs("coduser@pool.test");
  }

  @Test
  void missingMungedLeavesTheConnectionToTheNextMethod() {
    assertThat(user.with("MUNGE_SOCKET", folder.resolve("none")).failure())
        .contains("munged at " + folder + "/none gave no credential", "MUNGE_SOCKET");
    user.withSetting("SEC_CLIENT_AUTHENTICATION_METHODS", "MUNGE, PASSWORD");
    assertThat(user.identify(null).method()).isEqualTo("PASSWORD");
  }

  @Test
  void mungedWithAnotherKey() {
    assertThat(
            user.with("MUNGE_SOCKET", user.otherPool().environment().get("MUNGE_SOCKET")).failure())
        .contains("the daemon refused the credential", "munge.key");
  }

  /** A credential is made for each handshake, so only a wrong clock gives an expired one. */
  @Test
  void expiredCredential() throws IOException {
    byte[] credential =
        (user.pool.run("munge", "--ttl=1", "--string=key").strip() + '\0').getBytes(UTF_8);
    Await.until(
        "munged to call it expired",
        () ->
            Exit.of(
                    user.pool.command(
                        "coduser",
                        "sh",
                        "-c",
                        "printf %s \"$0\" | unmunge",
                        new String(credential, 0, credential.length - 1, UTF_8)))
                .out()
                .contains("Expired"));
    UnixServer.Script script =
        (in, out) -> {
          int magic = in.readInt();
          in.skipNBytes(3);
          in.skipNBytes(in.readInt());
          ByteBuffer reply =
              ByteBuffer.allocate(17 + credential.length).putInt(magic).put(new byte[] {4, 3, 0});
          out.write(
              reply
                  .putInt(6 + credential.length)
                  .putShort((short) 0)
                  .putInt(credential.length)
                  .put(credential)
                  .array());
        };
    try (UnixServer munged = new UnixServer(folder.resolve("socket"), script)) {
      assertThat(user.with("MUNGE_SOCKET", munged.path).failure())
          .contains("the daemon refused the credential", "the same time");
    }
  }
}
