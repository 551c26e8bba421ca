package org.condorcod.cli.internal.ssh;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import org.condorcod.error.CodException;

/** Copies one stream to another on a daemon thread. */
final class Pump {
  private Pump() {}

  /**
   * Starts to copy. At the end of the input, or if either stream fails, it closes {@code atEnd}.
   */
  static Thread start(InputStream from, OutputStream to, Closeable atEnd) {
    var thread = new Thread(() -> copy(from, to, atEnd), "condor_cod-ssh");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void copy(InputStream from, OutputStream to, Closeable atEnd) {
    try (atEnd) {
      byte[] buffer = new byte[32 << 10];
      for (int count; (count = from.read(buffer)) >= 0; ) {
        to.write(buffer, 0, count);
        to.flush();
      }
    } catch (IOException | CodException closed) {
      // ssh sees the connection end, and reports it if that is an error.
    }
  }

  /**
   * The socket's input. In Java 17, {@code Channels.newInputStream(socket)} would block writers
   * while it waits.
   */
  static InputStream reading(SocketChannel socket) {
    return Channels.newInputStream(
        new ReadableByteChannel() {
          @Override
          public int read(ByteBuffer bytes) throws IOException {
            return socket.read(bytes);
          }

          @Override
          public boolean isOpen() {
            return socket.isOpen();
          }

          @Override
          public void close() throws IOException {
            socket.close();
          }
        });
  }
}
