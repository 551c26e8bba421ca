package org.condorcod.internal.security.auth;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Tells that credential files have changed, without reading them. */
final class FileStamps {
  private FileStamps() {}

  /** Text that changes when one of those files does, or a file in one of those folders. */
  static String of(List<File> places) {
    StringBuilder stamps = new StringBuilder();
    for (File place : places) {
      File[] entries = place.listFiles();
      File[] files = entries == null ? new File[] {place} : entries;
      Arrays.sort(files);
      for (File file : files) {
        stamps.append(file).append(' ').append(stamp(file)).append('\n');
      }
    }
    return stamps.toString();
  }

  private static String stamp(File file) {
    if (!file.canRead()) {
      return "unreadable";
    }
    try {
      BasicFileAttributes stat = Files.readAttributes(file.toPath(), BasicFileAttributes.class);
      long modified = stat.lastModifiedTime().to(TimeUnit.NANOSECONDS);
      return stat.fileKey() + " " + stat.size() + " " + modified;
    } catch (IOException | InvalidPathException e) {
      return "unreadable";
    }
  }
}
