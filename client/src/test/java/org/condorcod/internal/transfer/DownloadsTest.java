package org.condorcod.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_FIFO;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_GNUTYPE_LONGNAME;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_LINK;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_PAX_EXTENDED_HEADER_LC;
import static org.apache.commons.compress.archivers.tar.TarConstants.LF_SYMLINK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.internal.transfer.Tars.WHOLE;
import static org.condorcod.internal.transfer.Tars.file;
import static org.condorcod.internal.transfer.Tars.folder;
import static org.condorcod.internal.transfer.Tars.link;
import static org.condorcod.internal.transfer.Tars.prefix;
import static org.condorcod.internal.transfer.Trees.chmod;
import static org.condorcod.internal.transfer.Trees.mode;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.input.BrokenInputStream;
import org.apache.commons.io.input.NullInputStream;
import org.condorcod.Program;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job sends is not trusted. */
class DownloadsTest {
  private static final String F = file("./f", "f") + WHOLE;
  private static final String INCOMPLETE = "Cannot download 'f': the transfer did not complete.";

  private final AtomicLong progress = new AtomicLong();
  private @TempDir Path top;
  private Path here;

  @BeforeEach
  void makeFolder() throws IOException {
    here = Files.createDirectory(top.resolve("here"));
  }

  /** Gives a few bytes at a time. */
  private static InputStream stream(String bytes) {
    return new ByteArrayInputStream(bytes.getBytes(ISO_8859_1)) {
      @Override
      public synchronized int read(byte[] buffer, int offset, int count) {
        return super.read(buffer, offset, Math.min(count, 7));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }

  private String receive(String bytes, String... paths) {
    InputStream in = stream(bytes);
    String failure = receive(in, paths);
    assertThat(in).isEmpty();
    return failure;
  }

  /** Returns the failure's message, or nothing. */
  private String receive(InputStream in, String... paths) {
    try (var downloads = new Downloads(List.of(paths), here, progress::addAndGet)) {
      downloads.unpack(in);
      return downloads.commit(Map.of()).map(Throwable::getMessage).orElse("");
    }
  }

  @Test
  void mergesIntoAFolderThatIsThere() throws IOException {
    Trees.file(here, "d/kept", "old");
    Trees.file(here, "d/a", "old");
    assertThat(receive(folder(".") + folder("./d") + file("./d/a", "new") + WHOLE, ".")).isEmpty();
    assertThat(here.resolve("d/kept")).hasContent("old");
    assertThat(here.resolve("d/a")).hasContent("new");
    assertThat(here.toFile().list()).containsExactly("d");
    assertThat(progress).hasValue(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "./d/../x",
        "./d/../../../x",
        "./d/..",
        "./dx",
        "./x",
        "/x",
        "/d/x",
        "./d/\u00e9",
        "./d/a",
        "./d/a/x",
        "./d/absent/x"
      })
  void aPathOutsideOrNotTextOrImpossibleFailsItsDownloadAlone(String path) {
    String stream = folder("./d") + file("./d/a", "a") + file(path, "x") + WHOLE + F;
    assertThat(receive(stream, "d", "f"))
        .startsWith("Cannot download 'd'")
        .doesNotContain("'f'", ".condor_cod-");
    assertThat(here.toFile().list()).containsExactly("f");
    assertThat(top.toFile().list()).containsExactly("here");
  }

  @ParameterizedTest
  @ValueSource(strings = {"./d/../../../secret", "../../../secret", "/etc/passwd", "./d/link"})
  void aHardLinkReadsNothingOutside(String target) throws IOException {
    Path secret = Trees.file(top, "secret", "secret");
    String links = link(LF_SYMLINK, "./d/link", "" + secret) + link(LF_LINK, "./d/copy", target);
    receive(folder("./d") + links + WHOLE, "d");
    assertThat(here.resolve("d/copy")).doesNotExist();
  }

  @Test
  void writesThroughNoLinkThatTheJobSends() throws IOException {
    Path outside = Files.createDirectory(top.resolve("outside"));
    String stream = folder("./d") + link(LF_SYMLINK, "./d/l", "" + outside) + file("./d/l/x", "x");
    assertThat(receive(stream + WHOLE, "d")).contains("cannot write ./d/l/x");
    assertThat(outside).isEmptyDirectory();
  }

  @Test
  void followsNoLinkInsideAFolderHere() throws IOException {
    Path outside = Files.createDirectory(top.resolve("outside"));
    Files.createSymbolicLink(Files.createDirectory(here.resolve("d")).resolve("link"), outside);
    String stream =
        folder("./d") + file("./d/a", "a") + folder("./d/link") + file("./d/link/x", "x") + WHOLE;
    assertThat(receive(stream, "d")).contains("link is a folder there, but not here");
    assertThat(outside).isEmptyDirectory();
    assertThat(here.resolve("d/a")).doesNotExist();
  }

  @Test
  void aFileReplacesALinkButNotAFolder() throws IOException {
    Path outside = Trees.file(top, "outside", "old");
    Files.createSymbolicLink(here.resolve("f"), outside);
    Files.createDirectory(here.resolve("d"));
    assertThat(receive(file("./d", "d") + WHOLE + F, "d", "f"))
        .endsWith("d is a folder here, but a file there.");
    assertThat(here.resolve("f")).hasContent("f");
    assertThat(outside).hasContent("old");
  }

  @Test
  void aNamedLinkHereCountsAsItsFolder() throws IOException {
    Path real = Files.createDirectory(top.resolve("real"));
    Files.createSymbolicLink(here.resolve("d"), real);
    assertThat(receive(folder("./d") + file("./d/a", "a") + WHOLE, "d")).isEmpty();
    assertThat(real.resolve("a")).hasContent("a");
  }

  @Test
  void keepsNoSetIdBitFromTheJobAndTakesNoneFromASharedFolder() throws IOException {
    chmod(Files.createDirectory(here.resolve("shared")), 02775);
    String stream = folder(".") + folder("./d", 07755) + file("./d/a", 06755, "a");
    assertThat(receive(stream + folder("./shared", 0750) + WHOLE, ".")).isEmpty();
    assertThat(mode(here.resolve("d"))).isEqualTo("755");
    assertThat(mode(here.resolve("d/a"))).isEqualTo("755");
    assertThat(mode(here.resolve("shared"))).isEqualTo("2750");
  }

  @Test
  void whatIsPrivateHereStaysPrivate() throws IOException {
    chmod(Trees.file(here, "d/private", ""), 0600);
    chmod(Trees.file(here, "d/group", ""), 0640);
    chmod(Trees.file(here, "d/open", ""), 0644);
    chmod(here.resolve("d"), 0700);
    String files =
        file("./d/private", "x") + file("./d/group", 0755, "x") + file("./d/open", 0600, "x");
    assertThat(receive(folder("./d") + files + WHOLE, "d")).isEmpty();
    assertThat(mode(here.resolve("d"))).isEqualTo("700");
    assertThat(mode(here.resolve("d/private"))).isEqualTo("600");
    assertThat(mode(here.resolve("d/group"))).isEqualTo("750");
    assertThat(mode(here.resolve("d/open"))).isEqualTo("600");
  }

  @Test
  void nothingCanBeSeenBeforeTheCommit() throws IOException {
    try (var downloads = new Downloads(List.of("f"), here, count -> {})) {
      downloads.unpack(stream(F));
      assertThat(here.toFile().list()).singleElement().asString().startsWith(".condor_cod-");
      assertThat(mode(here.toFile().listFiles()[0].toPath())).isEqualTo("700");
    }
    assertThat(here).isEmptyDirectory();
  }

  @Test
  void aStreamThatIsCutAnywhereLeavesNothing() {
    String stream = folder("./d") + file("./d/a", "abc") + "\0".repeat(1024) + WHOLE;
    for (int length = 0; length < stream.length(); length += length % 512 == 1 ? 510 : 1) {
      assertThat(receive(stream.substring(0, length), "d")).contains("did not complete");
      assertThat(here).isEmptyDirectory();
    }
  }

  @Test
  void aStreamThatBreaksLeavesNothing() {
    var in = new SequenceInputStream(stream(F), new BrokenInputStream());
    assertThat(receive(in, "f")).isEqualTo(INCOMPLETE);
    assertThat(here).isEmptyDirectory();
  }

  @Test
  void aDamagedHeaderOrAPathNotAskedForLeavesNothing() {
    assertThat(receive(F.replaceFirst("644", "666"), "f")).isEqualTo(INCOMPLETE);
    assertThat(receive(file("./g", "g") + WHOLE + F, "f")).isEqualTo(INCOMPLETE);
    assertThat(here).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(chars = {'L', 'K', 'x', 'g'})
  void aHugeHeaderIsNotKeptInMemory(char kind) {
    String start = Tars.header((byte) kind, "h", 0, "", 1L << 30) + "1000000000 path=";
    var rest =
        new NullInputStream(1L << 30) {
          @Override
          public int available() {
            return 0;
          }
        };
    assertThat(receive(new SequenceInputStream(stream(start), rest), "f")).isEqualTo(INCOMPLETE);
    assertThat(rest.getPosition()).isEqualTo(1L << 30);
  }

  @ParameterizedTest
  @ValueSource(chars = {'L', 'K', 'x', 'g'})
  void headersCannotPileUp(char kind) {
    assertThat(receive(prefix((byte) kind, "").repeat(2000) + F, "f")).isEqualTo(INCOMPLETE);
  }

  @Test
  void readsNamesFromPaxAndLongNameHeaders() {
    String pax = prefix(LF_PAX_EXTENDED_HEADER_LC, "15 path=./d/\u00c3\u00a9\n");
    String gnu = prefix(LF_GNUTYPE_LONGNAME, "./d/\u00c3\u00bc\0");
    String pipe = link(LF_FIFO, "./d/short", "");
    assertThat(Warnings.during(() -> receive(folder("./d") + pax + pipe + gnu + pipe + WHOLE, "d")))
        .map(line -> line.replaceFirst(".*: ", ""))
        .containsExactly("./d/é", "./d/ü");
  }

  @Test
  void namesInMessagesCannotControlATerminal() {
    String name = "./d/\u001b[2J\n\u00c2\u009b\u00e2\u0080\u00ae";
    assertThat(Warnings.during(() -> receive(folder("./d") + link(LF_FIFO, name, "") + WHOLE, "d")))
        .containsExactly("Not downloaded, as it is not a file or a real folder: ./d/?[2J???");
    assertThat(receive(folder("./d") + file(name + "/x", "") + WHOLE, "d"))
        .isEqualTo("Cannot download 'd': cannot write ./d/?[2J???/x here.");
  }

  /** A zero is to Linux what a colon is to Windows. */
  @Test
  void aNameThatThisMachineForbidsFailsAlone() {
    String bad = prefix(LF_GNUTYPE_LONGNAME, "./d/a\0b") + file("x", "x");
    assertThat(receive(folder("./d") + bad + file("./d/c", "c") + WHOLE, "d"))
        .isEqualTo("Cannot download 'd': all arrived but ./d/a?b, which cannot be so named here.");
    assertThat(here.resolve("d").toFile().list()).containsExactly("c");
  }

  @Test
  void aPathWithAKnownProblemDoesNotArrive() {
    try (var downloads = new Downloads(List.of("a", "d", "f"), here, count -> {})) {
      downloads.unpack(stream(folder("./d") + WHOLE + F));
      CodException failure = downloads.commit(Map.of(0, "it is absent", 1, "no")).orElseThrow();
      assertThat(failure)
          .hasMessage("Cannot download 'a': it is absent.\nCannot download 'd': no.");
      assertThat(failure.reason()).isEqualTo(Reason.FILE_ERROR);
    }
    assertThat(here.toFile().list()).containsExactly("f");
  }

  @Test
  void commitsWithoutAStreamAndMakesNoFolder() {
    try (var downloads = new Downloads(List.of("f"), here.resolve("new"), count -> {})) {
      assertThat(downloads.commit(Map.of()).orElseThrow()).hasMessage(INCOMPLETE);
    }
    assertThat(here).isEmptyDirectory();
  }

  @Test
  void aDestinationThatIsAFileIsNamed() throws IOException {
    here = Trees.file(here, "taken", "");
    assertThat(receive(F, "f")).isEqualTo("Cannot download 'f': " + here + " is not a folder.");
  }

  @Test
  void closingDuringTheTransferLeavesNothing() {
    var self = new AtomicReference<Downloads>();
    self.set(new Downloads(List.of("d", "f"), here, count -> self.get().close()));
    InputStream in = stream(folder("./d") + file("./d/a", "a".repeat(100)) + WHOLE + F);
    self.get().unpack(in);
    assertThat(in).isEmpty();
    assertThat(here).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/etc/passwd", "..", "a/../../b"})
  void refusesToAskForAPathOutside(String path) {
    assertThat(
            assertThrows(CodException.class, () -> Program.of("true").downloading(path)).reason())
        .isEqualTo(Reason.INVALID_ARGUMENT);
  }
}
