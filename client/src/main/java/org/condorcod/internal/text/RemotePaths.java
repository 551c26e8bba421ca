package org.condorcod.internal.text;

import java.nio.file.Path;

/** Paths of the execute machine, which is a Unix one whatever this machine is. */
public final class RemotePaths {
  private RemotePaths() {}

  /** The path as it is written there. */
  public static String of(Path path) {
    return of(path.toString(), path.getFileSystem().getSeparator());
  }

  /** On Unix a backslash is part of a name, so only this machine's own separator is changed. */
  public static String of(String path, String separator) {
    return path.replace(separator, "/");
  }

  /** Makes the path absolute. On Windows, {@code /usr} is not given a drive. */
  public static Path absolute(Path path) {
    return of(path).startsWith("/") ? path : path.toAbsolutePath();
  }
}
