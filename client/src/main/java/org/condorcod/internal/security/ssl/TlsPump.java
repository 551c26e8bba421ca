package org.condorcod.internal.security.ssl;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;

/** Drives an {@link SSLEngine} from memory: records in, records and plain text out. */
final class TlsPump {
  /** Holds the largest TLS record, or its plain text, with room to spare. */
  private static final int RECORD_BYTES = 1 << 16;

  private final SSLEngine engine;
  private final ByteBuffer scratch = ByteBuffer.allocate(RECORD_BYTES);
  private final ByteArrayOutputStream outgoing = new ByteArrayOutputStream();
  private final ByteArrayOutputStream plainText = new ByteArrayOutputStream();
  private ByteBuffer incoming = ByteBuffer.allocate(0);
  private boolean established;

  TlsPump(SSLEngine engine) throws SSLException {
    this.engine = engine;
    engine.beginHandshake();
  }

  /** Adds the peer's bytes, which need not end with a record. */
  void feed(byte[] bytes) {
    incoming =
        ByteBuffer.allocate(incoming.remaining() + bytes.length).put(incoming).put(bytes).flip();
  }

  /** Does all that can be done with the bytes so far. */
  void run() throws SSLException {
    while (true) {
      HandshakeStatus need = engine.getHandshakeStatus();
      if (need == HandshakeStatus.NEED_TASK) {
        engine.getDelegatedTask().run();
        continue;
      }
      boolean sending = need == HandshakeStatus.NEED_WRAP;
      scratch.clear();
      SSLEngineResult result =
          sending ? engine.wrap(ByteBuffer.allocate(0), scratch) : engine.unwrap(incoming, scratch);
      (sending ? outgoing : plainText).write(scratch.array(), 0, scratch.position());
      established |= result.getHandshakeStatus() == HandshakeStatus.FINISHED;
      if (result.getStatus() == SSLEngineResult.Status.CLOSED) {
        throw new SSLException("the peer closed TLS");
      }
      boolean stuck = result.bytesConsumed() + result.bytesProduced() == 0;
      if (stuck && engine.getHandshakeStatus() == need) {
        return;
      }
    }
  }

  /** Encrypts plain text for the peer. */
  void write(ByteBuffer text) throws SSLException {
    while (text.hasRemaining()) {
      scratch.clear();
      if (engine.wrap(text, scratch).bytesProduced() == 0) {
        throw new SSLException("TLS is not ready to send");
      }
      outgoing.write(scratch.array(), 0, scratch.position());
    }
  }

  /** Whether our side of the handshake is complete. */
  boolean established() {
    return established;
  }

  /** Takes the records that are ready for the peer. */
  byte[] takeOutgoing() {
    byte[] bytes = outgoing.toByteArray();
    outgoing.reset();
    return bytes;
  }

  /** All that the peer has said inside TLS. */
  byte[] plainText() {
    return plainText.toByteArray();
  }
}
