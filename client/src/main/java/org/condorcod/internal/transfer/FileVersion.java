package org.condorcod.internal.transfer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** What the file system says of a file or folder at one moment. Any write to it changes that. */
final class FileVersion {
  /** The kernel's clock for file times ticks every 10 ms at the slowest. */
  private static final long TICK_MILLIS = 20;

  private final Path path;
  private final Map<String, Object> attributes;

  FileVersion(Path path) throws IOException {
    this.path = path;
    this.attributes = read();
  }

  boolean isFile() {
    return (Boolean) get("isRegularFile");
  }

  long size() {
    return (Long) get("size");
  }

  FileTime modified() {
    return (FileTime) get("lastModifiedTime");
  }

  /** The permission bits. Windows has none, and says only what may be run. */
  int mode() {
    if (attributes.get("mode") instanceof Integer mode) {
      return mode & 0777;
    }
    return Files.isExecutable(path) ? 0755 : 0644;
  }

  /** Waits if the file is so new that another write would give it the same times. */
  void awaitNextTick() {
    long changed = ((FileTime) attributes.getOrDefault("ctime", modified())).toMillis();
    for (long age; (age = System.currentTimeMillis() - changed) >= 0 && age < TICK_MILLIS; ) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS - age));
    }
  }

  boolean isCurrent() throws IOException {
    return attributes.equals(read());
  }

  private Map<String, Object> read() throws IOException {
    // A program can set the modification time back, but not ctime.
    return Files.readAttributes(
        path,
        FileTrees.hasModes(path)
            ? "unix:isRegularFile,size,lastModifiedTime,mode,ino,ctime"
            : "isRegularFile,size,lastModifiedTime,creationTime");
  }

  private Object get(String name) {
    return Objects.requireNonNull(attributes.get(name));
  }
}
