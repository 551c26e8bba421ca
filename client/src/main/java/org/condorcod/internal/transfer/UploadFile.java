package org.condorcod.internal.transfer;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads one whole version of a file, or fails. */
final class UploadFile implements Closeable {
  /** The clock for file times ticks at least this often. */
  private static final long TICK_MILLIS = 20;

  /** The JDK allocates a native buffer as large as each read. */
  private static final int READ_BYTES = 64 << 10;

  private final Path path;
  private final BasicFileAttributes version;
  private final InputStream in;
  private long left;

  /** For a file that takes several reads, between which a writer could put the old time back. */
  private @Nullable FileTime statusChanged;

  UploadFile(Path path, BasicFileAttributes version) throws IOException {
    if (!version.isRegularFile()) {
      throw UploadList.cannotUpload(path, "it is no longer a file");
    }
    this.path = path;
    this.version = version;
    this.in = new FileInputStream(path.toFile());
    this.left = version.size();
  }

  long position() {
    return version.size() - left;
  }

  /** Reads some more. Returns true once it has reached the end and checked the whole file. */
  boolean readInto(ByteBuffer piece) throws IOException {
    int wanted = (int) Math.min(left, Math.min(piece.remaining(), READ_BYTES));
    if (position() == 0) {
      statusChanged = wanted < left && FileTrees.hasModes(path) ? readStatusChanged() : null;
      awaitTickAfter(Objects.requireNonNullElse(statusChanged, version.lastModifiedTime()));
    }
    int count = in.readNBytes(piece.array(), piece.arrayOffset() + piece.position(), wanted);
    piece.position(piece.position() + count);
    left -= count;
    boolean wrongSize = count < wanted || (left == 0 && in.read() >= 0);
    if ((wrongSize || left == 0) && hasChanged()) {
      throw UploadList.cannotUpload(path, "it changed while it was being sent");
    } else if (wrongSize) {
      throw UploadList.cannotUpload(path, "its size is not that of its contents. Upload a copy");
    }
    return left == 0;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private boolean hasChanged() throws IOException {
    BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
    return now.size() != version.size()
        || !now.lastModifiedTime().equals(version.lastModifiedTime())
        || !Objects.equals(now.fileKey(), version.fileKey())
        || (statusChanged != null && !statusChanged.equals(readStatusChanged()));
  }

  private FileTime readStatusChanged() throws IOException {
    return (FileTime) Files.getAttribute(path, "unix:ctime");
  }

  /** A write in the same tick as the last one would leave the file's times as they are. */
  private static void awaitTickAfter(FileTime time) {
    for (long age;
        (age = System.currentTimeMillis() - time.toMillis()) >= 0 && age < TICK_MILLIS; ) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS - age));
    }
  }
}
