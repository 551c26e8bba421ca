package org.condorcod.internal.transfer;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads one whole version of a file, or fails. */
final class UploadFile implements Closeable {
  private final Path path;
  private final FileVersion version;
  private final InputStream in;
  private long left;

  UploadFile(Path path, FileVersion version) throws IOException {
    if (!version.isFile()) {
      throw UploadList.cannotUpload(path, "it is no longer a file");
    }
    version.awaitNextTick();
    this.path = path;
    this.version = version;
    this.in = Files.newInputStream(path);
    this.left = version.size();
  }

  boolean isAtEnd() {
    return left == 0;
  }

  /** Returns the count of bytes read. The call that reaches the end checks the whole file. */
  int read(byte[] buffer, int most) throws IOException {
    int wanted = (int) Math.min(left, Math.min(most, buffer.length));
    int count = in.readNBytes(buffer, 0, wanted);
    left -= count;
    boolean wrongSize = count < wanted || (left == 0 && in.read() >= 0);
    if ((wrongSize || left == 0) && !version.isCurrent()) {
      throw UploadList.cannotUpload(path, "it changed while it was being sent");
    } else if (wrongSize) {
      throw UploadList.cannotUpload(path, "its size is not that of its contents. Upload a copy");
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
