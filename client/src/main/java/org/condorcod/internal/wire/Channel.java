package org.condorcod.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.text.Limits;
import org.jspecify.annotations.Nullable;

/**
 * One CEDAR connection, for either side: messages made of integers, strings and ads (stream.cpp).
 * Every wait obeys the deadline and {@link Thread#interrupt}. One thread uses a channel at a time,
 * but any thread may close it.
 */
public final class Channel implements AutoCloseable {
  /** Stands for a null pointer where a string is expected. No UTF-8 text starts with it. */
  private static final byte NULL_STRING = (byte) 0xAD;

  private final Transport transport;
  private final FrameReader in;
  private final FrameWriter out;
  private PlainSeal handshake = new PlainSeal();
  private Deadline deadline;
  private boolean holding;

  private boolean encrypted;
  private @Nullable Keystream encryptor;
  private @Nullable Keystream decryptor;

  /** Takes over a connected socket. */
  public Channel(SocketChannel socket, Deadline deadline) {
    this(new SocketTransport(socket), deadline);
  }

  /** Takes over a transport. */
  public Channel(Transport transport, Deadline deadline) {
    this.transport = transport;
    this.deadline = deadline;
    this.in = new FrameReader(transport, handshake);
    this.out = new FrameWriter(transport, handshake);
  }

  /** Sets the deadline of all later waits. */
  public void deadline(Deadline deadline) {
    this.deadline = deadline;
  }

  /** The current deadline. */
  public Deadline deadline() {
    return deadline;
  }

  /** Sets the most bytes that an incoming message may have. */
  public void limitMessages(int bytes) {
    in.limitMessages(bytes);
  }

  /** Leaves all traffic so far, such as a shared port's preamble, out of the digests. */
  public void restartDigests() {
    handshake = new PlainSeal();
    use(handshake);
  }

  /**
   * Starts a new conversation on this connection, with no key. Do not use this channel afterwards.
   */
  public Channel startOver() {
    return new Channel(transport, deadline);
  }

  /** Protects all later messages, both ways. Call it once, between messages. */
  public void protect(Protection protection, RandomBytes random) {
    encrypted = protection.encrypted();
    if (protection.cipher() == Cipher.AES) {
      use(new GcmSeal(protection.key(), handshake, random));
      return;
    }
    encryptor = new Keystream(protection.cipher(), protection.key(), true);
    decryptor = new Keystream(protection.cipher(), protection.key(), false);
    if (protection.integrity()) {
      use(new MacSeal(protection.key()));
    }
  }

  private void use(Seal seal) {
    in.seal(seal);
    out.seal(seal);
  }

  /** Adds an integer. All of them take eight bytes, whatever their type in C++. */
  public void putInt(long value) {
    put(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
  }

  /** Adds a string, which cannot hold a NUL. */
  public void putString(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new CodException(
          Reason.INVALID_ARGUMENT, "HTCondor cannot take text with a NUL character; remove it.");
    }
    byte[] bytes = text.getBytes(UTF_8);
    if (encrypted) {
      putInt(bytes.length + 1L);
    }
    put(Arrays.copyOf(bytes, bytes.length + 1));
  }

  /** Adds a string that is encrypted whenever there is a key, even if the rest is not. */
  public void putSecret(String text) {
    boolean before = encrypted;
    encrypted |= encryptor != null;
    try {
      putString(text);
    } finally {
      encrypted = before;
    }
  }

  /** Adds bytes, with no length in front. */
  public void putBytes(byte[] bytes) {
    put(bytes.clone());
  }

  /** Sends bytes outside any frame, between messages. Not for AES. The key stream continues. */
  public void putUnframed(byte[] bytes) {
    flush();
    byte[] ours = bytes.clone();
    if (encrypted && encryptor != null) {
      encryptor.apply(ours, 0, ours.length);
    }
    transport.write(ours, ours.length, deadline);
  }

  /** Adds an ad. */
  public void putAd(ClassAd ad) {
    Ads.write(this, ad, encryptor != null && !encrypted);
  }

  private void put(byte[] ours) {
    if (encrypted && encryptor != null) {
      encryptor.apply(ours, 0, ours.length);
    }
    out.write(ours, deadline);
  }

  /** Ends the outgoing message, and sends it unless it is held. An empty message is not sent. */
  public void endMessage() {
    out.endMessage();
    if (encryptor != null) {
      encryptor.restart();
    }
    if (!holding) {
      flush();
    }
  }

  /** Keeps ended messages back until the next read or {@link #flush}, to send them in one write. */
  public void hold() {
    holding = true;
  }

  /** Sends the messages that were held, and holds no more. */
  public void flush() {
    holding = false;
    out.flush(deadline);
  }

  /** How many bytes have been handed to the network, counting those of a write that failed. */
  public long bytesSent() {
    return out.bytesSent();
  }

  /** How many bytes have come from the network. */
  public long bytesReceived() {
    return in.bytesReceived();
  }

  /** Reads an integer. */
  public long getInt() {
    return ByteBuffer.wrap(getBytes(Long.BYTES)).getLong();
  }

  /** Reads a string. A null pointer reads as the empty string. */
  public String getString() {
    return encrypted ? getCountedString() : getTerminatedString();
  }

  /** Reads what {@link #putSecret} wrote. */
  public String getSecret() {
    boolean before = encrypted;
    encrypted |= decryptor != null;
    try {
      return getString();
    } finally {
      encrypted = before;
    }
  }

  /** Reads exactly {@code count} bytes. */
  public byte[] getBytes(int count) {
    if (count < 0) {
      throw Failures.protocol(peerAddress(), "sent a negative length");
    }
    if (count > Limits.WIRE_STRING_BYTES) {
      throw tooLong();
    }
    flush();
    byte[] bytes = in.read(count, deadline);
    if (encrypted && decryptor != null) {
      decryptor.apply(bytes, 0, count);
    }
    return bytes;
  }

  /**
   * Reads bytes that the peer sent between two messages, with no frame around them. That is how a
   * file travels under the ciphers other than AES (reli_sock.cpp).
   */
  public byte[] getUnframed(int count) {
    byte[] bytes = in.readUnframed(count, deadline);
    if (encrypted && decryptor != null) {
      decryptor.apply(bytes, 0, count);
    }
    return bytes;
  }

  /** Gives up the socket to another protocol, with the bytes that had been read ahead. */
  public Handover handOver() {
    if (!(transport instanceof SocketTransport socket)) {
      throw new IllegalStateException("Only a socket can be handed over.");
    }
    return new Handover(socket.socket(), new ByteArrayInputStream(in.takeBuffered()));
  }

  /** A connected socket, and the bytes that come before whatever is read from it. */
  public record Handover(SocketChannel socket, InputStream unread) {}

  /** Reads an ad. */
  public ClassAd getAd() {
    return Ads.read(this);
  }

  private String getCountedString() {
    long length = getInt();
    byte[] bytes = getBytes((int) Math.max(-1, Math.min(length, Integer.MAX_VALUE)));
    int end = 0;
    while (end < bytes.length && bytes[end] != 0) {
      end++;
    }
    return end == 0 || bytes[0] == NULL_STRING ? "" : new String(bytes, 0, end, UTF_8);
  }

  private String getTerminatedString() {
    flush();
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    if (in.peek(deadline) != NULL_STRING) {
      while (in.peek(deadline) != 0) {
        text.writeBytes(in.read(in.bytesBeforeZero(), deadline));
        if (text.size() >= Limits.WIRE_STRING_BYTES) {
          throw tooLong();
        }
      }
    }
    in.read(1, deadline);
    return text.toString(UTF_8);
  }

  private CodException tooLong() {
    return Failures.limit(peerAddress(), "bytes in a string", Limits.WIRE_STRING_BYTES);
  }

  /** Whether the incoming message holds more. Waits for a message, if none has begun. */
  public boolean hasMore() {
    flush();
    return in.hasMore(deadline);
  }

  /** Skips to the end of the incoming message. Does nothing if none has begun. */
  public void finishMessage() {
    in.finishMessage(deadline);
    if (decryptor != null) {
      decryptor.restart();
    }
  }

  /**
   * Waits at most {@code time}, and not past the deadline, and tells whether there is something to
   * read: data, or the end of the connection.
   */
  public boolean awaitInput(Duration time) {
    flush();
    try {
      return in.await(deadline.atMost(time).remaining());
    } catch (CodException e) {
      if (e.reason() == Reason.CONNECTION_LOST) {
        return true;
      }
      throw e;
    }
  }

  /** The other end of the TCP connection. */
  public InetSocketAddress peerAddress() {
    return transport.peerAddress();
  }

  /** Our end of the TCP connection. */
  public InetSocketAddress localAddress() {
    return transport.localAddress();
  }

  /** Hangs up, dropping messages that are still held. */
  /** Reads a message that is one ad. */
  public ClassAd getAdMessage() {
    ClassAd ad = getAd();
    finishMessage();
    return ad;
  }

  /** Whether the failure is that the peer hung up before it had said anything. */
  public boolean isSilentHangUp(CodException failure) {
    return failure.reason() == Reason.CONNECTION_LOST && bytesReceived() == 0;
  }

  @Override
  public void close() {
    transport.close();
  }
}
