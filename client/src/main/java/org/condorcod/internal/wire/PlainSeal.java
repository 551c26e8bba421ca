package org.condorcod.internal.wire;

import java.io.ByteArrayOutputStream;
import org.bouncycastle.crypto.digests.SHA256Digest;

/**
 * Frames with no protection. They are remembered, because the first AES frame each way
 * authenticates all earlier frames, which reveals a tampered handshake (reli_sock.cpp).
 */
final class PlainSeal implements Seal {
  private static final int DIGEST_BYTES = 32;

  /** HTCondor digests no more than this; no handshake comes near it. */
  private static final int TRANSCRIPT_BYTES = 1 << 20;

  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
  private final ByteArrayOutputStream received = new ByteArrayOutputStream();

  @Override
  public byte[] seal(byte[] payload, int length, boolean last) {
    byte[] frame = Seal.newFrame(last, length, 0);
    System.arraycopy(payload, 0, frame, HEADER_BYTES, length);
    remember(sent, frame);
    return frame;
  }

  @Override
  public byte[] open(byte[] frame) {
    remember(received, frame);
    return Seal.tail(frame, HEADER_BYTES);
  }

  byte[] sentDigest() {
    return digest(sent);
  }

  byte[] receivedDigest() {
    return digest(received);
  }

  private static void remember(ByteArrayOutputStream transcript, byte[] frame) {
    if (transcript.size() < TRANSCRIPT_BYTES) {
      transcript.writeBytes(frame);
    }
  }

  /** A direction with no traffic counts as zeros, not as the digest of no bytes. */
  private static byte[] digest(ByteArrayOutputStream transcript) {
    byte[] digest = new byte[DIGEST_BYTES];
    if (transcript.size() > 0) {
      SHA256Digest sha = new SHA256Digest();
      sha.update(transcript.toByteArray(), 0, transcript.size());
      sha.doFinal(digest, 0);
    }
    return digest;
  }
}
