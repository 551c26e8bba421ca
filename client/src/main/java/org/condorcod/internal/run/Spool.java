package org.condorcod.internal.run;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are kept until all have come: a few in memory, more in a private file that goes with
 * this process.
 */
final class Spool extends OutputStream {
  private static final int MEMORY_BYTES = 64 << 10;
  private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
  private @Nullable FileChannel file;
  private OutputStream sink = memory;

  @Override
  public void write(int one) throws IOException {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    if (file == null && memory.size() + count > MEMORY_BYTES) {
      file =
          FileChannel.open(
              Files.createTempFile("condor_cod-", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      sink = Channels.newOutputStream(file);
      memory.writeTo(sink);
    }
    sink.write(bytes, offset, count);
  }

  /** All the bytes. Each call starts again, and spoils the stream of the last. */
  InputStream read() throws IOException {
    return file == null
        ? new ByteArrayInputStream(memory.toByteArray())
        : CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0)));
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
  }
}
