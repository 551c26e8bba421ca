package org.condorcod.internal.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.modes.GCMModeCipher;
import org.bouncycastle.crypto.modes.gcm.BasicGCMMultiplier;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.jspecify.annotations.Nullable;

/**
 * AES-256-GCM, frame by frame (condor_crypt_aesgcm.cpp). Each side opens its first frame with a
 * random nonce, and counts up from it. The header is always authenticated; so, with the first
 * frame, are the digests of the handshake.
 */
final class GcmSeal implements Seal {
  private static final int NONCE_BYTES = 16;
  private static final int TAG_BYTES = 16;

  /** The basic multiplier takes constant time, and has no tables to build for each connection. */
  private final GCMModeCipher gcm =
      GCMBlockCipher.newInstance(AESEngine.newInstance(), new BasicGCMMultiplier());

  private final RandomBytes random;
  private final byte[] sentDigest;
  private final byte[] receivedDigest;

  /** Null once the cipher has it: setting the key again would expand it again. */
  private @Nullable KeyParameter key;

  private byte @Nullable [] sendNonce;
  private byte @Nullable [] receiveNonce;

  GcmSeal(byte[] key, PlainSeal handshake, RandomBytes random) {
    this.random = random;
    this.key = new KeyParameter(key);
    this.sentDigest = handshake.sentDigest();
    this.receivedDigest = handshake.receivedDigest();
  }

  @Override
  public byte[] seal(byte[] payload, int length, boolean last) {
    int nonceBytes = sendNonce == null ? NONCE_BYTES : 0;
    sendNonce = sendNonce == null ? random.next(NONCE_BYTES) : next(sendNonce);
    byte[] frame = Seal.newFrame(last, nonceBytes + length + TAG_BYTES, 0);
    System.arraycopy(sendNonce, 0, frame, HEADER_BYTES, nonceBytes);
    begin(true, sendNonce);
    if (nonceBytes > 0) {
      addDigests(sentDigest, receivedDigest);
    }
    gcm.processAADBytes(frame, 0, HEADER_BYTES);
    int start = HEADER_BYTES + nonceBytes;
    try {
      gcm.doFinal(frame, start + gcm.processBytes(payload, 0, length, frame, start));
    } catch (InvalidCipherTextException e) {
      throw new IllegalStateException("encryption checks no tag", e);
    }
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
    begin(false, receiveNonce);
    if (first) {
      addDigests(receivedDigest, sentDigest);
    }
    gcm.processAADBytes(frame, 0, HEADER_BYTES);
    byte[] payload = new byte[frame.length - start - TAG_BYTES];
    try {
      gcm.doFinal(payload, gcm.processBytes(frame, start, frame.length - start, payload, 0));
      return payload;
    } catch (InvalidCipherTextException e) {
      return null;
    }
  }

  private void begin(boolean encrypt, byte[] nonce) {
    gcm.init(encrypt, new AEADParameters(key, TAG_BYTES * Byte.SIZE, nonce));
    key = null;
  }

  /** The digest of the sender's handshake messages comes first. */
  private void addDigests(byte[] bySender, byte[] byReceiver) {
    gcm.processAADBytes(bySender, 0, bySender.length);
    gcm.processAADBytes(byReceiver, 0, byReceiver.length);
  }

  /** The counter is the nonce's first four bytes, and wraps round. */
  private static byte[] next(byte[] nonce) {
    ByteBuffer next = ByteBuffer.wrap(nonce.clone());
    return next.putInt(0, next.getInt(0) + 1).array();
  }
}
