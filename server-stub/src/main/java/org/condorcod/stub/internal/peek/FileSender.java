package org.condorcod.stub.internal.peek;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Cipher;

/**
 * Sends files as HTCondor does (reli_sock.cpp). A message gives the size. Under AES each chunk is
 * then one message; under the other ciphers the bytes follow outside any message.
 *
 * @param timeout how long the client may take to read one chunk
 */
public record FileSender(Channel channel, Cipher cipher, Duration timeout) {
  private static final int CHUNK_BYTES = 256 << 10;

  /** Stands for the content of an empty file, and starts the next message. */
  private static final int EMPTY_FILE_MARK = 666;

  /** Sends each part, and then the number of files that could be opened. */
  public void send(List<Peek.Part> parts) throws IOException {
    int opened = 0;
    for (Peek.Part part : parts) {
      boolean readable = Files.isReadable(part.file());
      if (readable && Files.isRegularFile(part.file())) {
        sendContent(part);
      } else {
        sendSize(0, 1);
      }
      opened += readable ? 1 : 0;
    }
    channel.putInt(opened);
    channel.endMessage();
  }

  private void sendContent(Peek.Part part) throws IOException {
    try (SeekableByteChannel file = Files.newByteChannel(part.file())) {
      long left = Math.max(0, Math.min(file.size() - part.offset(), part.limit()));
      sendSize(left, CHUNK_BYTES);
      InputStream in = Channels.newInputStream(file.position(part.offset()));
      while (left > 0) {
        byte[] chunk = in.readNBytes((int) Math.min(left, CHUNK_BYTES));
        if (chunk.length == 0) {
          throw new EOFException("the job has cut the file short");
        }
        sendChunk(chunk);
        left -= chunk.length;
      }
    }
  }

  private void sendSize(long size, int chunkBytes) {
    channel.putInt(size);
    if (cipher == Cipher.AES) {
      channel.putInt(chunkBytes);
    }
    channel.endMessage();
    if (size == 0) {
      channel.putInt(EMPTY_FILE_MARK);
    }
  }

  private void sendChunk(byte[] chunk) {
    channel.deadline(Deadline.after(timeout));
    if (cipher == Cipher.AES) {
      channel.putBytes(chunk);
      channel.endMessage();
    } else {
      channel.putUnframed(chunk);
    }
  }
}
