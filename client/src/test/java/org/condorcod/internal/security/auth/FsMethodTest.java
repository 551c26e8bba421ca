package org.condorcod.internal.security.auth;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.security.Cod;
import org.condorcod.internal.security.auth.AuthMethod.Outcome;
import org.condorcod.internal.security.auth.AuthMethod.Rejected;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Tape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** FS against a scripted daemon at 127.0.0.1:9618. */
class FsMethodTest {
  @TempDir Path parent;

  /** All that was in the parent at any of the client's reads, with its permissions. */
  private final Set<String> seen = new TreeSet<>();

  private Tape tape;

  @ParameterizedTest
  @CsvSource({
    "FS_XXXa1b2c3, ''",
    "FS_q7Za1b2c3, ''",
    "FS_127.0.0.1_9618_XXXa1b2c3, ''",
    "FS_127.0.0.1_9618_XXXa1b2c3_, 127.0.0.1:9618"
  })
  void makesEachFormAndRemovesIt(String name, String suffix) {
    assertThat(authenticate(parent + "/" + name, 0)).isInstanceOf(AuthMethod.Accepted.class);
    assertThat(seen).containsExactly(name + suffix + " rwx------");
    assertThat(parent).isEmptyDirectory();
    Channel reply = Tape.playing(tape.written()).channel();
    assertThat(reply.getInt()).isZero();
    assertThat(reply.hasMore() ? reply.getString() : "").isEqualTo(suffix);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "FS_XXXa1b2c3",
        "PARENT/",
        "PARENT/.ssh",
        "PARENT/FS_",
        "PARENT/FS_XXXa1b2c3x",
        "PARENT/FS_XXXa1b2c3_",
        "PARENT/FS_XXXa1b2é3",
        "PARENT/FS_XXXa1b2c3/",
        "PARENT/./FS_XXXa1b2c3",
        "PARENT/FS_XXXa1b2c3/../FS_XXXa1b2c4",
        "PARENTFS_XXXa1b2c3",
        "PARENT/FS_REMOTE_127.0.0.1_9618_XXXa1b2c3",
        "PARENT/FS_192.0.2.7_9618_XXXa1b2c3",
        "PARENT/FS_192.0.2.7_9618_XXXa1b2c3_",
        "PARENT/FS_127.0.0.1_9619_XXXa1b2c3",
        "PARENT/FS_localhost_9618_XXXa1b2c3",
        "PARENT/FS_:_9618_XXXa1b2c3",
        "PARENT/FS_127.0.0.1_9618_XXXa1b2c3_192.0.2.7:9618"
      })
  void makesNoOtherFolderWhateverTheDaemonThenSays(String path) {
    assertThat(authenticate(path.replace("PARENT", parent.toString()), 0))
        .isInstanceOf(Rejected.class);
    assertThat(seen).isEmpty();
    assertThat(Tape.playing(tape.written()).channel().getInt()).isEqualTo(-1);
  }

  @Test
  void failsAndLeavesNothingWhenTheDaemonSeesAnotherFolder() {
    Rejected rejected = (Rejected) authenticate(parent + "/FS_XXXa1b2c3", -1);
    assertThat(rejected.why()).contains("both sides see the same " + parent);
    assertThat(seen).hasSize(1);
    assertThat(parent).isEmptyDirectory();
  }

  @Test
  void leavesNothingWhenTheDaemonHangsUp() {
    Cod.failure(Reason.CONNECTION_LOST, () -> authenticate(parent + "/FS_XXXa1b2c3"));
    assertThat(seen).hasSize(1);
    assertThat(parent).isEmptyDirectory();
  }

  @Test
  void neitherClaimsNorRemovesAFolderThatWasThere() throws IOException {
    Path other = Files.createDirectory(parent.resolve("FS_XXXa1b2c3"));
    assertThat(authenticate(other.toString(), 0)).isInstanceOf(Rejected.class);
    assertThat(other).isDirectory();
  }

  @Test
  void addsTheDaemonsSocket() {
    var peer = new InetSocketAddress(InetAddress.getLoopbackAddress(), 9618);
    var folder =
        new FsFolder(
            "/tmp/FS_127.0.0.1_9618_XXXa1b2c3_",
            "/tmp",
            peer,
            Optional.of("startd_1"),
            true,
            false);

    assertThat(folder.suffix()).isEqualTo("127.0.0.1:9618?sock=startd_1");
  }

  @Test
  void comparesIpv6AddressesByValue() throws IOException {
    InetSocketAddress peer = new InetSocketAddress(InetAddress.getAllByName("::1")[0], 9618);
    FsFolder folder =
        new FsFolder("/tmp/FS_::1_9618_XXXa1b2c3_", "/tmp/", peer, Optional.empty(), true, false);
    assertThat(folder.problem()).isEmpty();
    assertThat(folder.suffix()).isEqualTo("[0:0:0:0:0:0:0:1]:9618");
    assertThat(
            new FsFolder("/tmp/FS_::2_9618_XXXa1b2c3", "/tmp", peer, Optional.empty(), true, false)
                .problem())
        .isPresent();
    assertThat(
            new FsFolder("/tmp/FS_::2_9618_XXXa1b2c3", "/tmp", peer, Optional.empty(), false, false)
                .problem())
        .isEmpty();
  }

  private Outcome authenticate(String path, int... verdict) {
    Tape script = Tape.blank();
    Channel daemon = script.channel();
    daemon.putString(path);
    daemon.endMessage();
    for (int value : verdict) {
      daemon.putInt(value);
      daemon.endMessage();
    }
    tape = new Tape(new ByteArrayInputStream(script.written()), this::lookAndReadOneByte);
    var server =
        new AuthMethod.Server(
            DaemonAddress.parse("127.0.0.1:9618"),
            ClassAd.builder().build(),
            Command.CA_AUTH_CMD,
            Cod.soon());
    return new FsMethod(Cod.config("FS_LOCAL_DIR=" + parent), false)
        .authenticate(tape.channel(), server);
  }

  private int lookAndReadOneByte() {
    try (Stream<Path> folders = Files.list(parent)) {
      for (Path folder : folders.toList()) {
        String mode = PosixFilePermissions.toString(Files.getPosixFilePermissions(folder));
        seen.add(folder.getFileName() + " " + mode);
      }
      return 1;
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
