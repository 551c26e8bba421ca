package org.condorcod.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.internal.transfer.Trees.chmod;
import static org.condorcod.internal.transfer.Trees.describe;
import static org.condorcod.internal.transfer.Trees.file;
import static org.condorcod.internal.transfer.Trees.mode;
import static org.condorcod.internal.transfer.Trees.sh;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Needs;
import org.condorcod.testing.Skip;
import org.condorcod.testing.Slow;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both ends of a transfer together, with each tar that an execute machine may have. */
@Slow
class PackingTest {
  @Nested
  class GnuTar extends Cases {
    GnuTar() {
      super("sh=dash", "rm", "tar", "gzip", "find", "xargs");
    }
  }

  @Nested
  @Needs("busybox")
  class Busybox extends Cases {
    Busybox() {
      super(
          "sh=busybox",
          "rm=busybox",
          "tar=busybox",
          "gzip=busybox",
          "find=busybox",
          "xargs=busybox",
          "chmod=busybox");
    }
  }

  @Nested
  @Needs("python3")
  class Python extends Cases {
    Python() {
      super("sh=bash", "rm", "python3");
    }
  }

  abstract static class Cases {
    private final String[] programs;
    private ExecuteMachine machine;
    private Path work;
    private Path here;

    Cases(String... programs) {
      this.programs = programs;
    }

    @BeforeEach
    void makeFolders(@TempDir Path top) throws IOException {
      machine = new ExecuteMachine(top, programs);
      work = machine.work;
      here = Files.createDirectory(top.resolve("here"));
    }

    @AfterEach
    void removePrograms() {
      if (machine != null) {
        machine.removePrograms();
      }
    }

    private static byte[] archive(Path... paths) {
      try (var archive = new UploadArchive(UploadList.of(List.of(paths)))) {
        return archive.next(4 << 20);
      }
    }

    /** Takes in what was packed. Returns the failure's message, or nothing. */
    private String receive(String... paths) {
      try (var downloads = new Downloads(List.of(paths), here, count -> {})) {
        downloads.unpack(new ByteArrayInputStream(machine.packed()));
        return downloads.commit(Map.of()).map(Throwable::getMessage).orElse("");
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }

    private void download(String... paths) throws IOException {
      machine.pack(paths).outOrFail();
      assertThat(receive(paths)).isEmpty();
    }

    @Test
    void anUploadArrivesAsItIs() throws IOException {
      chmod(Trees.awkward(here), 0500);
      chmod(work, 0751);
      assertThat(machine.unpack(archive(here.resolve(".")))).isEqualTo(new Exit(0, "", ""));
      assertThat(describe(work)).isEqualTo(describe(here));
      assertThat(mode(work)).isEqualTo("751");
    }

    @Test
    void aCompressedUploadArrivesAsItIs() throws IOException {
      var list = UploadList.of(List.of(Trees.awkward(here.resolve("d"))));
      machine.unpack(UploadArchive.compressed(list, 1 << 20).orElseThrow(), "z").outOrFail();
      assertThat(describe(work)).isEqualTo(describe(here));
    }

    @Test
    void readOnlyFoldersOfOneNameAreMerged() throws IOException {
      Path first = chmod(file(here, "x/d/a", "a").getParent(), 0555);
      Path second = chmod(file(here, "y/d/e/b", "b").getParent().getParent(), 0555);
      machine.unpack(archive(first, second)).outOrFail();
      assertThat(work.resolve("d/a")).hasContent("a");
      assertThat(work.resolve("d/e/b")).hasContent("b");
    }

    @Test
    void anUploadThatIsCutFails() throws IOException {
      byte[] whole = archive(file(here, "a", "a"), file(here, "b", "b"));
      for (int length : new int[] {0, 100, 512, 1024, 1536, 2048}) {
        assertThat(machine.unpack(Arrays.copyOf(whole, length)).status()).isNotZero();
      }
    }

    @Test
    void anUploadThatCannotBeWrittenFails() throws IOException {
      file(work, "d/lost/in the way", "");
      Exit exit = machine.unpack(archive(file(here, "d/lost", "a").getParent()));
      assertThat(exit.status()).isNotZero();
      assertThat(exit.err()).contains("d/lost");
    }

    @Test
    void aDownloadArrivesAsItIs() throws IOException {
      Trees.awkward(work);
      // Busybox's tar writes 0 for a time before 1970.
      Files.delete(work.resolve("1960-01-01"));
      List<String> before = describe(work);
      chmod(here, 0751);
      download(".");
      assertThat(describe(here)).isEqualTo(before).isEqualTo(describe(work));
      assertThat(mode(here)).isEqualTo("751");
    }

    @Test
    void awkwardNamesCanBeAskedFor() throws IOException {
      String[] names = {"-rf", "a\\nb", "[a]*", "two\nlines", "null", "zero", "d\\t/ e "};
      for (String name : names) {
        file(work, name, name);
      }
      download(names);
      for (String name : names) {
        assertThat(here.resolve(name)).hasContent(name);
      }
    }

    @Test
    void namesInAnyScriptGoUpAndComeDown(@TempDir Path source) throws IOException {
      Skip.unless(
          "UTF-8".equals(System.getProperty("sun.jnu.encoding")), "It needs a UTF-8 locale");
      for (String name : List.of("é", "e\u0301", "データ/😀", "ж".repeat(127), "a\u00a0b")) {
        file(source, name, name);
      }
      machine.unpack(archive(source.resolve("."))).outOrFail();
      download(".");
      assertThat(describe(here)).isEqualTo(describe(source)).isEqualTo(describe(work));
    }

    @Test
    void linksToFilesArriveAsFilesAndOthersAreSkipped() throws IOException {
      chmod(file(work, "d/a", "a"), 0600);
      file(work, "outside/b", "b");
      sh(
          work.resolve("d"),
          """
          ln a hard; ln -s a soft; ln -s a 'x\\ty'; ln -s ../outside/b far; ln -P far far2
          ln -s ../outside folder; ln -s nothing dangling; ln -s loop loop; mkfifo pipe; ln pipe pipe2
          """);
      Trees.touch(work.resolve("d"), "2001-01-01");
      machine.pack("d").outOrFail();
      assertThat(Warnings.during(() -> assertThat(receive("d")).isEmpty()))
          .map(line -> line.replace("Not downloaded, as it is not a file or a real folder: ", ""))
          .containsExactlyInAnyOrder(
              "./d/folder", "./d/dangling", "./d/loop", "./d/pipe", "./d/pipe2");
      assertThat(here.resolve("d").toFile().list())
          .containsExactlyInAnyOrder("a", "hard", "soft", "x\\ty", "far", "far2");
      for (String name : List.of("hard", "soft", "x\\ty")) {
        assertThat(here.resolve("d").resolve(name)).hasContent("a");
        assertThat(mode(here.resolve("d").resolve(name))).isEqualTo("600");
      }
      assertThat(here.resolve("d/far2")).hasContent("b");
      assertThat(describe(here).get(0)).isEqualTo(describe(work).get(0));
    }

    @Test
    void aSocketIsSkippedAndNamed() throws IOException {
      Trees.socket(file(work, "d/a", "a").resolveSibling("plug"));
      Exit exit = machine.pack("d");
      exit.outOrFail();
      assertThat(exit.err() + Warnings.during(() -> assertThat(receive("d")).isEmpty()))
          .contains("plug");
      assertThat(here.resolve("d").toFile().list()).containsExactly("a");
    }

    @Test
    void aNamedLinkCountsAsWhatItLeadsTo() throws IOException {
      file(work, "d/a", "a");
      sh(work, "ln -s d folder; ln -s d/a file; ln -s a d/soft");
      download("folder", "file");
      assertThat(here.resolve("folder/soft")).hasContent("a");
      assertThat(here.resolve("file")).hasContent("a");
      assertThat(here.toFile().list()).containsExactlyInAnyOrder("folder", "file");
    }

    @Test
    void pathsMayOverlap() throws IOException {
      file(work, "a/b/c", "c");
      Trees.touch(chmod(work.resolve("a/b"), 0555), "2001-01-01");
      Trees.touch(chmod(work.resolve("a"), 0555), "2002-01-01");
      download("a/b/c", "a", "a/b", ".");
      assertThat(describe(here)).isEqualTo(describe(work));
    }

    @Test
    void whatCannotBeReadFailsItsPathAlone() throws IOException {
      chmod(file(work, "d/secret", "x"), 0);
      chmod(file(work, "e/closed/a", "x").getParent(), 0);
      chmod(file(work, "target", "x"), 0);
      file(work, "f", "f");
      sh(work, "mkfifo pipe; mkdir g; ln -s ../target g/link");
      String[] paths = {"d", "e", "g", "pipe", "f"};
      Exit exit = machine.pack(paths);
      assertThat(exit.status()).isNotZero();
      assertThat(exit.err()).contains("secret", "closed", "pipe");
      assertThat(receive(paths).lines()).hasSize(4);
      assertThat(here.toFile().list()).containsExactly("f");
    }

    @Test
    void aNameThatIsNotUtf8FailsItsPathAlone() throws IOException {
      file(work, "f", "f");
      sh(work, "mkdir d; touch d/caf$'\\xe9'");
      machine.pack("d", "f").outOrFail();
      assertThat(receive("d", "f"))
          .isEqualTo("Cannot download 'd': it holds a name that is not UTF-8: ./d/caf\uFFFD.");
      assertThat(here.toFile().list()).containsExactly("f");
    }

    @Test
    void aPathOver4096BytesFailsItsDownloadAlone() throws IOException {
      file(work, "f", "f");
      sh(
          work,
          "mkdir d; cd d; n=" + "n".repeat(200) + "; for i in {1..25}; do mkdir $n; cd $n; done");
      try {
        machine.pack("d", "f");
        assertThat(receive("d", "f")).startsWith("Cannot download 'd'").hasSizeLessThan(500);
        assertThat(here.toFile().list()).containsExactly("f");
      } finally {
        sh(work, "rm -r d");
      }
    }
  }
}
