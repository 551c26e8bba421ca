package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.condorcod.Program;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job sends is not trusted. */
class DownloadsTest {
  private static final String END = entry("end", "", "");

  private @TempDir Path top;
  private Path here;

  @BeforeEach
  void makeFolder() throws IOException {
    here = Files.createDirectory(top.resolve("here"));
  }

  private static String entry(String kind, String path, String content) {
    return kind + "\0" + content.length() + "\0" + path + "\0" + content;
  }

  private static String folder(String path) {
    return entry("next", path, "") + entry("folder", path, "");
  }

  /** Sends the stream a byte at a time. Returns the failure's message, or nothing. */
  private String receive(String stream, String... paths) {
    try (var downloads = new Downloads(List.of(paths), here, count -> {})) {
      for (byte next : stream.getBytes(ISO_8859_1)) {
        downloads.accept(new byte[] {next});
      }
      return downloads.commit().map(Throwable::getMessage).orElse("");
    }
  }

  @Test
  void mergesIntoAFolderThatIsThere() throws IOException {
    Files.createDirectory(here.resolve("d"));
    Files.writeString(here.resolve("d/kept"), "old");
    Files.writeString(here.resolve("d/a"), "old");
    assertThat(
            receive(
                folder(".") + entry("folder", "./d", "") + entry("file", "./d/a", "new") + END,
                "."))
        .isEmpty();
    assertThat(here.resolve("d/kept")).hasContent("old");
    assertThat(here.resolve("d/a")).hasContent("new");
    assertThat(here.toFile().list()).containsExactly("d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"./d/../x", "./d/../../../x", "./dx", "./x", "/x", "./d//x", "./d/\u00e9"})
  void aPathOutsideOrNotTextFailsItsDownloadAlone(String path) {
    String stream =
        folder("./d")
            + entry("file", "./d/a", "a")
            + entry("file", path, "x")
            + entry("next", "./f", "")
            + entry("file", "./f", "f")
            + END;
    assertThat(receive(stream, "d", "f")).startsWith("Cannot download 'd'").doesNotContain("'f'");
    assertThat(here.toFile().list()).containsExactly("f");
    assertThat(top.toFile().list()).containsExactly("here");
  }

  @Test
  void aStreamThatIsCutAnywhereLeavesNothing() {
    String stream = folder("./d") + entry("file", "./d/a", "abc") + END;
    for (int length = 0; length < stream.length(); length++) {
      assertThat(receive(stream.substring(0, length), "d")).contains("did not complete");
      assertThat(here).isEmptyDirectory();
    }
  }

  @Test
  void followsNoLinkInsideAFolderHere() throws IOException {
    Path outside = Files.createDirectory(top.resolve("outside"));
    Files.createSymbolicLink(Files.createDirectory(here.resolve("d")).resolve("link"), outside);
    String stream =
        folder("./d")
            + entry("file", "./d/a", "a")
            + entry("folder", "./d/link", "")
            + entry("file", "./d/link/x", "x")
            + END;
    assertThat(receive(stream, "d")).contains("link is a folder there, but not here");
    assertThat(outside).isEmptyDirectory();
    assertThat(here.resolve("d/a")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/etc/passwd", "..", "a/../../b"})
  void refusesToAskForAPathOutside(String path) {
    assertThat(
            assertThrows(CodException.class, () -> Program.of("true").downloading(path)).reason())
        .isEqualTo(Reason.INVALID_ARGUMENT);
  }
}
