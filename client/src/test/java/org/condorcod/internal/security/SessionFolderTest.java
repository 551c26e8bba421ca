package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Protection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionFolderTest {
  private static final DaemonAddress STARTD = DaemonAddress.parse("127.0.0.1:9618");
  private static final Protection KEY = new Protection(Cipher.BLOWFISH, new byte[24], false, true);

  @TempDir Path home;

  @Test
  void keepsASessionForItsOwnerAlone() throws IOException {
    Session session = session("s", 60_000);
    folder("ann").save(STARTD, List.of(session));
    Session loaded = folder("ann").load(STARTD).get(0);
    assertThat(List.of(loaded.id(), loaded.peer(), loaded.commands(), loaded.expiresAtMillis()))
        .isEqualTo(List.of("s", session.peer(), session.commands(), session.expiresAtMillis()));
    assertThat(loaded.protection().key()).isEqualTo(KEY.key());
    assertThat(List.of(mode(path()), mode(file()))).containsExactly("rwx------", "rw-------");
  }

  @Test
  void givesNoSessionToAnotherCredentialOrDaemon() {
    folder("ann").save(STARTD, List.of(session("s", 60_000)));
    assertThat(folder("bob").load(STARTD)).isEmpty();
    assertThat(folder("ann").load(STARTD.withSharedPortId("other"))).isEmpty();
  }

  @Test
  void sessionsOnDiskAreShortLived() throws IOException {
    folder("ann").save(STARTD, List.of(session("expired", -1), session("long", 86_400_000)));
    assertThat(folder("ann").load(STARTD))
        .singleElement()
        .matches(s -> s.expiresAtMillis() <= System.currentTimeMillis() + 600_000);

    Path old = Files.setLastModifiedTime(file(), FileTime.fromMillis(0));
    Path foreign =
        Files.setLastModifiedTime(Files.createFile(path().resolve("x")), FileTime.fromMillis(0));
    folder("ann").save(STARTD.withSharedPortId("other"), List.of(session("s", 60_000)));
    assertThat(old).doesNotExist();
    assertThat(foreign).exists();
  }

  @Test
  void ignoresAFileThatIsCutOrChangedAnywhere() throws IOException {
    folder("ann").save(STARTD, List.of(session("s", 60_000)));
    byte[] good = Files.readAllBytes(file());
    SessionFolder folder = folder("ann");
    for (int i = 0; i < good.length; i++) {
      byte[] changed = good.clone();
      changed[i] ^= 0x10;
      for (byte[] bad : List.of(changed, Arrays.copyOf(good, i))) {
        Files.write(file(), bad);
        assertThat(folder.load(STARTD)).isEmpty();
      }
    }
  }

  @Test
  void neitherReadsNorWritesWhereOthersCanLook() throws IOException {
    folder("ann").save(STARTD, List.of(session("first", 60_000)));
    Files.setPosixFilePermissions(path(), PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThat(folder("ann").load(STARTD)).isEmpty();
    folder("ann").save(STARTD, List.of(session("second", 60_000)));
    Files.setPosixFilePermissions(path(), PosixFilePermissions.fromString("rwx------"));
    assertThat(folder("ann").load(STARTD)).extracting(Session::id).containsExactly("first");
    Files.setPosixFilePermissions(file(), PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(folder("ann").load(STARTD)).isEmpty();
  }

  @Test
  void doesWithoutAFolderThatCannotBeMade() throws IOException {
    Files.createFile(home.resolve("cache"));
    folder("ann").save(STARTD, List.of(session("s", 60_000)));
    assertThat(folder("ann").load(STARTD)).isEmpty();
  }

  @Test
  void concurrentRunsAlwaysReadAWholeFile() throws IOException {
    SessionFolder folder = folder("ann");
    IntStream.range(0, 300)
        .parallel()
        .forEach(
            i -> {
              folder.save(STARTD, List.of(session("s".repeat(i + 1), 60_000)));
              assertThat(folder.load(STARTD)).hasSize(1);
            });
    assertThat(file()).isRegularFile();
  }

  private SessionFolder folder(String user) {
    var config =
        Cod.config("SEC_CLIENT_AUTHENTICATION_METHODS=CLAIMTOBE", "SEC_CLAIMTOBE_USER=" + user);
    return new SessionFolder(path(), new Policy(config, null, Cod.RANDOM));
  }

  private Path path() {
    return home.resolve("cache/sessions");
  }

  /** The folder's only file. */
  private Path file() throws IOException {
    try (Stream<Path> files = Files.list(path())) {
      List<Path> all = files.toList();
      assertThat(all).hasSize(1);
      return all.get(0);
    }
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private static Session session(String id, long millis) {
    long expiry = System.currentTimeMillis() + millis;
    return new Session(id, KEY, "ann@d", "v", "CLAIMTOBE", Set.of(Command.CA_AUTH_CMD), expiry);
  }
}
