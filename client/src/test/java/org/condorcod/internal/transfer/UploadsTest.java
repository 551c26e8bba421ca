package org.condorcod.internal.transfer;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.internal.transfer.Trees.file;
import static org.condorcod.internal.transfer.Trees.noise;
import static org.condorcod.internal.transfer.Trees.sh;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UploadsTest {
  private static final int PIECE = 64 << 10;

  private @TempDir Path top;

  private static UploadList list(Path... paths) {
    return UploadList.of(List.of(paths));
  }

  private static CodException refusal(Path... paths) {
    return assertThrows(CodException.class, () -> list(paths));
  }

  private static byte[] rest(UploadArchive archive) {
    var bytes = new ByteArrayOutputStream();
    try (archive) {
      while (archive.hasNext()) {
        bytes.writeBytes(archive.next(PIECE));
      }
    }
    return bytes.toByteArray();
  }

  /** Without the one that marks the end. */
  private static List<TarArchiveEntry> entries(UploadList list) throws IOException {
    List<TarArchiveEntry> entries = new ArrayList<>();
    new TarArchiveInputStream(new ByteArrayInputStream(rest(new UploadArchive(list))))
        .forEach(entries::add);
    return entries.subList(0, entries.size() - 1);
  }

  private static List<String> names(Path... paths) throws IOException {
    return entries(list(paths)).stream().map(TarArchiveEntry::getName).distinct().toList();
  }

  @Test
  void aPathArrivesUnderItsLastNameAndADotSendsTheContents() throws IOException {
    Path folder = file(top, "x/d/a", "a").getParent();
    assertThat(names(folder)).containsExactly("./d/", "./d/a");
    assertThat(names(Path.of("").toAbsolutePath().relativize(folder))).contains("./d/a");
    assertThat(names(Path.of("pom.xml"))).containsExactly("./pom.xml");
    assertThat(names(folder.resolve("."))).containsExactly("./a");
    assertThat(names(folder.resolve(".."))).containsExactly("./d/", "./d/a");
  }

  @Test
  void anEmptyFolderIsSomethingButItsContentsAreNot() {
    assertThat(list().isEmpty()).isTrue();
    assertThat(list(top.resolve(".")).isEmpty()).isTrue();
    assertThat(list(top).isEmpty()).isFalse();
  }

  @Test
  void followsLinksAndRefusesALoop() throws IOException {
    file(top, "real/a", "abc");
    sh(top, "mkdir d; ln -s ../real d/folder; ln -s ../real/a d/file");
    Path folder = top.resolve("d");
    assertThat(names(folder)).containsOnly("./d/file", "./d/folder/a", "./d/folder/", "./d/");
    assertThat(list(folder).bytes()).isEqualTo(6);
    sh(top, "ln -s . d/loop");
    assertThat(refusal(folder)).hasMessageEndingWith("d/loop leads back into it.");
  }

  @Test
  void skipsWhatIsNoFileUnlessItWasNamed() throws IOException {
    Trees.socket(top.resolve("socket"));
    sh(top, "mkfifo pipe; ln -s me@host.1 .#lock; ln -s self self");
    assertThat(Warnings.during(() -> assertThat(list(top.resolve(".")).isEmpty()).isTrue()))
        .hasSize(4)
        .allMatch(line -> line.startsWith("Not uploaded, as it is not a file or a folder: " + top));
    for (String name : top.toFile().list()) {
      assertThat(refusal(top.resolve(name)))
          .hasMessageEndingWith(name + ": it is not a file or a folder, nor a link to one.");
    }
    assertThat(refusal(Path.of("/dev/null"))).hasMessageEndingWith("nor a link to one.");
    assertThat(refusal(top.resolve("absent"))).hasMessageEndingWith("absent: it does not exist.");
  }

  @Test
  void refusesTwoFilesOfOneName() throws IOException {
    Path first = file(top, "x/d/a", "");
    Path second = file(top, "y/d/a", "");
    CodException clash = refusal(first.getParent(), second.getParent());
    assertThat(clash.reason()).isEqualTo(Reason.INVALID_ARGUMENT);
    assertThat(clash)
        .hasMessageStartingWith("Both %s and %s would be uploaded as ./d/a.", first, second);
  }

  @Test
  void refusesANameThatIsNotText() {
    sh(top, "touch caf$'\\xe9'");
    assertThat(refusal(top)).hasMessageEndingWith("its name is not valid text in this locale.");
  }

  @Test
  void refusesMoreThanOneGibibyte() throws IOException {
    sh(top, "truncate -s 1G large");
    assertThat(list(top).bytes()).isEqualTo(1L << 30);
    file(top, "small", "x");
    assertThat(refusal(top).reason()).isEqualTo(Reason.LIMIT_EXCEEDED);
  }

  @Test
  void sendsNoOwnerAndNoSetIdBit() throws IOException {
    TarArchiveEntry entry = entries(list(Trees.chmod(file(top, "a", ""), 06755))).get(0);
    assertThat(entry.getMode()).isEqualTo(0755);
    assertThat(entry.getUserName() + entry.getGroupName()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 511, 512, 1000, PIECE, 4 << 20})
  void piecesOfAnySizeMakeTheSameStream(int usual) throws IOException {
    UploadList list = list(Trees.awkward(top));
    var random = new Random(usual);
    var stream = new ByteArrayOutputStream();
    try (var archive = new UploadArchive(list)) {
      while (archive.hasNext()) {
        long before = archive.fileBytes();
        int most = usual * (1 + random.nextInt(3));
        byte[] piece = archive.next(most);
        stream.writeBytes(piece);
        assertThat(piece.length).isBetween(archive.hasNext() ? most : 1, most);
        assertThat(archive.fileBytes() - before).isBetween(0L, (long) piece.length);
      }
      assertThat(archive.fileBytes()).isEqualTo(list.bytes());
    }
    assertThat(stream.toByteArray()).isEqualTo(rest(new UploadArchive(list)));
  }

  @Test
  void hasNoMoreOnceTheLastPieceFitsExactly() throws IOException {
    UploadList list = list(file(top, "a", "a"));
    try (var archive = new UploadArchive(list)) {
      archive.next(rest(new UploadArchive(list)).length);
      assertThat(archive.hasNext()).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"replaced", "grown", "shrunk", "rewritten"})
  void aFileThatChangesWhileItIsSentFails(String how) throws IOException {
    Path file = Files.write(top.resolve("a"), noise(3 * PIECE));
    FileTime time = Files.getLastModifiedTime(file);
    var archive = new UploadArchive(list(file));
    archive.next(PIECE);
    byte[] other = new byte[3 * PIECE];
    switch (how) {
      case "replaced" -> Files.move(Files.write(top.resolve("b"), other), file, ATOMIC_MOVE);
      case "grown" -> Files.write(file, other, APPEND);
      case "shrunk" -> Files.write(file, noise(1));
      default -> Files.write(file, other, WRITE);
    }
    Files.setLastModifiedTime(file, time);
    CodException failure = assertThrows(CodException.class, () -> rest(archive));
    assertThat(failure.reason()).isEqualTo(Reason.FILE_ERROR);
    assertThat(failure).hasMessage("Cannot upload %s: it changed while it was being sent.", file);
  }

  @Test
  void aFileThatChangesBeforeItsTurnIsSentAsItThenIs() throws IOException {
    UploadList list = list(file(top, "log", "a"));
    Path file = file(top, "log", "abc");
    assertThat(entries(list).get(0).getSize()).isEqualTo(3);
    Files.delete(file);
    assertThat(assertThrows(CodException.class, () -> entries(list)))
        .hasMessage("Cannot upload %s: it does not exist.", file);
    sh(top, "mkfifo log");
    assertThat(assertThrows(CodException.class, () -> entries(list)))
        .hasMessage("Cannot upload %s: it is no longer a file.", file);
  }

  @Test
  void aFileWithAFalseSizeFails() {
    assertThat(assertThrows(CodException.class, () -> names(Path.of("/proc/version"))))
        .hasMessageStartingWith("Cannot upload /proc/version: its size is not that of its");
  }

  @Test
  void thousandsOfTinyFilesThatDoNotCompressFitInOneJobAd() throws IOException {
    var random = new Random(1);
    byte[] content = new byte[190];
    for (int i = 0; i < 3000; i++) {
      random.nextBytes(content);
      Files.write(top.resolve("file" + i), content);
    }
    int size = UploadArchive.compressed(list(top), 690 << 10).orElseThrow().length;
    assertThat(UploadArchive.compressed(list(top), size)).isPresent();
    assertThat(UploadArchive.compressed(list(top), size - 1)).isEmpty();
  }

  @Test
  void compressingGivesUpEarly() throws IOException {
    Path large = Files.write(top.resolve("large"), noise(1 << 20));
    assertThat(UploadArchive.compressed(list(large, Path.of("/proc/version")), PIECE)).isEmpty();
  }
}
