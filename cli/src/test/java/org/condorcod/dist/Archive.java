package org.condorcod.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Skip;

/** The two tar.gz files that a full build makes. */
enum Archive {
  PORTABLE("archive"),
  LINUX("linux.archive");

  private final String property;

  Archive(String property) {
    this.property = property;
  }

  /** Returns the new folder that holds {@code bin}. Skips the test if the archive was not built. */
  Path unpackIn(Path folder) throws IOException {
    String file = System.getProperty(property);
    Skip.unless(file != null, "Only a full build makes the archive: run mvn verify");
    Path home = Files.createDirectory(folder.resolve(this + " with a space"));
    Exit.of(new ProcessBuilder("tar", "-xzf", file, "--strip-components=1", "-C", home.toString()))
        .outOrFail();
    return home;
  }
}
