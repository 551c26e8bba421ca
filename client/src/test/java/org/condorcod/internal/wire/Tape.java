package org.condorcod.internal.wire;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import org.condorcod.internal.concurrent.Deadline;

/**
 * A transport with no network: it plays given bytes in reads of given sizes, and records writes.
 */
public final class Tape implements Transport {
  private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 9618);

  private final InputStream input;
  private final IntSupplier readSizes;
  private final List<byte[]> writes = new ArrayList<>();

  public Tape(InputStream input, IntSupplier readSizes) {
    this.input = input;
    this.readSizes = readSizes;
  }

  public static Tape playing(byte[] bytes) {
    return new Tape(new ByteArrayInputStream(bytes), () -> Integer.MAX_VALUE);
  }

  public static Tape blank() {
    return playing(new byte[0]);
  }

  /** Pretends that the peer is on another machine. */
  public Tape remote() throws IOException {
    address =
        new InetSocketAddress(InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, 7}), 9618);
    return this;
  }

  public Channel channel() {
    return new Channel(this, Deadline.never());
  }

  public List<byte[]> writes() {
    return writes;
  }

  public byte[] written() {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    writes.forEach(all::writeBytes);
    return all.toByteArray();
  }

  @Override
  public int read(byte[] into, int offset, int length, Deadline deadline) {
    try {
      return input.read(into, offset, Math.min(length, readSizes.getAsInt()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int poll(byte[] into, int offset, int length, Duration time) {
    return read(into, offset, length, Deadline.never());
  }

  @Override
  public void write(byte[] bytes, int length, Deadline deadline) {
    writes.add(Arrays.copyOf(bytes, length));
  }

  @Override
  public InetSocketAddress peerAddress() {
    return address;
  }

  @Override
  public InetSocketAddress localAddress() {
    return address;
  }

  @Override
  public void close() {}
}
