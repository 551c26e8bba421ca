package org.condorcod.internal.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * AES-256-GCM, frame by frame (condor_crypt_aesgcm.cpp). Each side opens its first frame with a
 * random nonce, and counts up from it. The header is always authenticated; so, with the first
 * frame, are the digests of the handshake.
 */
final class GcmSeal implements Seal {
  private static final int NONCE_BYTES = 16;
  private static final int TAG_BYTES = AesGcm.TAG_BYTES;

  private final AesGcm gcm;

  private final RandomBytes random;
  private final byte[] sentDigest;
  private final byte[] receivedDigest;

  private byte @Nullable [] sendNonce;
  private byte @Nullable [] receiveNonce;

  GcmSeal(byte[] key, PlainSeal handshake, RandomBytes random) {
    this.random = random;
    this.gcm = AesGcm.withKey(key);
    this.sentDigest = handshake.sentDigest();
    this.receivedDigest = handshake.receivedDigest();
  }

  @Override
  public byte[] seal(byte[] payload, int length, boolean last) {
    int nonceBytes = sendNonce == null ? NONCE_BYTES : 0;
    sendNonce = sendNonce == null ? random.next(NONCE_BYTES) : next(sendNonce);
    byte[] frame = Seal.newFrame(last, nonceBytes + length + TAG_BYTES, 0);
    System.arraycopy(sendNonce, 0, frame, HEADER_BYTES, nonceBytes);
    byte[] associated =
        nonceBytes > 0 ? digestsAndHeader(sentDigest, receivedDigest, frame) : header(frame);
    gcm.apply(true, sendNonce, associated, payload, 0, length, frame, HEADER_BYTES + nonceBytes);
    return frame;
  }

  @Override
  public byte @Nullable [] open(byte[] frame) {
    boolean first = receiveNonce == null;
    int start = HEADER_BYTES + (first ? NONCE_BYTES : 0);
    if (frame.length < start + TAG_BYTES) {
      return null;
    }
    receiveNonce =
        receiveNonce == null ? Arrays.copyOfRange(frame, HEADER_BYTES, start) : next(receiveNonce);
    byte[] associated = first ? digestsAndHeader(receivedDigest, sentDigest, frame) : header(frame);
    int count = frame.length - start;
    byte[] payload = new byte[count - TAG_BYTES];
    return gcm.apply(false, receiveNonce, associated, frame, start, count, payload, 0)
        ? payload
        : null;
  }

  private static byte[] header(byte[] frame) {
    return Arrays.copyOf(frame, HEADER_BYTES);
  }

  /** The digest of the sender's handshake messages comes first. */
  private static byte[] digestsAndHeader(byte[] bySender, byte[] byReceiver, byte[] frame) {
    return ByteBuffer.allocate(bySender.length + byReceiver.length + HEADER_BYTES)
        .put(bySender)
        .put(byReceiver)
        .put(frame, 0, HEADER_BYTES)
        .array();
  }

  /** The counter is the nonce's first four bytes, and wraps round. */
  private static byte[] next(byte[] nonce) {
    ByteBuffer next = ByteBuffer.wrap(nonce.clone());
    return next.putInt(0, next.getInt(0) + 1).array();
  }
}
