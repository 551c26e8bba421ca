package org.condorcod.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Exit;

/** Damages copies of {@code classes.jsa}. */
final class ClassArchives {
  private ClassArchives() {}

  /**
   * Writes zeros over the middle. So many, that the JVM crashes wherever this build's classes lie.
   */
  static void damage(Path archive) throws IOException {
    assertThat(archive.toFile().setWritable(true)).isTrue();
    try (var file = new RandomAccessFile(archive.toFile(), "rw")) {
      file.seek(file.length() / 8);
      file.write(new byte[(int) file.length() / 2]);
    }
  }

  /** The same, but as a failing disk does it: the file's time stays. */
  static void damageSilently(Path archive) throws IOException {
    FileTime time = Files.getLastModifiedTime(archive);
    damage(archive);
    Files.setLastModifiedTime(archive, time);
  }

  /** Runs a launcher that must crash. The JVM writes its report into the folder. */
  static Exit crash(Launcher launcher, Path folder) {
    Launcher noCore = launcher.with("CONDOR_COD_JAVA_OPTS", "-XX:-CreateCoredumpOnCrash");
    Exit exit = Exit.of(noCore.command("--version").directory(folder.toFile()));
    assertThat(exit.status()).isNotZero();
    return exit;
  }
}
