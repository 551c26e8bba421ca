package org.condorcod.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** The project's own files. */
public final class Checkout {
  private Checkout() {}

  /** Returns a path given from the top of the checkout, whichever module's tests are running. */
  public static Path resolve(String path) {
    for (Path dir = Path.of("").toAbsolutePath(); dir != null; dir = dir.getParent()) {
      if (Files.isDirectory(dir.resolve(".mvn"))) {
        return dir.resolve(path);
      }
    }
    throw new IllegalStateException("Tests must run inside the checkout");
  }
}
