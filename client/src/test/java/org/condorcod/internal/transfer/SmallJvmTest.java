package org.condorcod.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.internal.transfer.Tars.WHOLE;
import static org.condorcod.internal.transfer.Tars.file;
import static org.condorcod.internal.transfer.Tars.folder;
import static org.condorcod.internal.transfer.Trees.chmod;
import static org.condorcod.internal.transfer.Trees.mode;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Slow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What shows only in a JVM of its own, with little memory and none of root's rights. */
@Slow
class SmallJvmTest {
  private @TempDir Path top;

  static final class Lister {
    public static void main(String[] paths) {
      System.out.println(UploadList.of(List.of(Path.of(paths[0]))).bytes() + " bytes");
    }
  }

  /** Downloads read-only folders, again over those, and once more without a commit. */
  static final class Downloader {
    public static void main(String[] paths) {
      String inner = folder("./d/e", 0500) + file("./d/e/a", 0400, "a") + WHOLE;
      String stream = folder("./d", 0555) + folder("./d/closed", 0) + inner + inner;
      for (int round = 0; round < 3; round++) {
        try (var downloads = new Downloads(List.of("d", "d/e"), Path.of(paths[0]), count -> {})) {
          downloads.unpack(new ByteArrayInputStream(stream.getBytes(ISO_8859_1)));
          if (round < 2) {
            downloads.commit(Map.of()).ifPresent(System.err::println);
          }
        }
      }
    }
  }

  private static Exit run(Class<?> main, Path path) {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("setpriv", "--bounding-set=-all", "--inh-caps=-all"));
    }
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx40m", "-XX:TieredStopAtLevel=1", "-verbose:class"));
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), main.getName(), "" + path));
    return Exit.of(new ProcessBuilder(command));
  }

  @Test
  void theLongestListIsSmallAndLoadsNoTarLibrary() throws IOException {
    Path folder = Files.createDirectory(top.resolve("files"));
    for (int i = 0; i < 999; i++) {
      Trees.file(folder, "a-file-with-a-name-of-the-usual-length-" + i, "x");
    }
    Path links = Files.createDirectory(top.resolve("links"));
    for (int i = 0; i < 100; i++) {
      Files.createSymbolicLink(links.resolve("long".repeat(60) + i), folder);
    }
    assertThat(run(Lister.class, links.resolve(".")).outOrFail())
        .contains("99900 bytes")
        .doesNotContain("org.apache.commons.compress");
    assertThat(run(Lister.class, links).err()).contains("limit of 100,000 files and folders");
  }

  @Test
  void whatMayNotBeReadIsNotSkipped() throws IOException {
    Path secret = chmod(Trees.file(top, "closed/secret", ""), 0);
    assertThat(run(Lister.class, top).err()).contains("secret: you may not read it.");
    chmod(secret.getParent(), 0);
    assertThat(run(Lister.class, top).err()).contains("cannot read " + secret.getParent());
    Path links = Files.createDirectory(top.resolve("links"));
    Files.createSymbolicLink(links.resolve("link"), secret);
    assertThat(run(Lister.class, links).err()).contains("link: you may not read it.");
  }

  @Test
  void readOnlyFoldersAreMovedMergedAndCleanedUp() throws IOException {
    Exit exit = run(Downloader.class, top);
    assertThat(exit.err()).isEmpty();
    assertThat(top.toFile().list()).containsExactly("d");
    assertThat(mode(top.resolve("d"))).isEqualTo("555");
    assertThat(mode(top.resolve("d/closed"))).isEqualTo("0");
    assertThat(mode(top.resolve("d/e"))).isEqualTo("500");
    assertThat(top.resolve("d/e/a")).hasContent("a");
  }
}
