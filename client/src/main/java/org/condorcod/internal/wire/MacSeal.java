package org.condorcod.internal.wire;

import java.util.Arrays;
import org.bouncycastle.crypto.digests.MD5Digest;
import org.jspecify.annotations.Nullable;

/** Integrity for Blowfish and 3DES: MD5 of the key and of the payload as sent (condor_md.cpp). */
final class MacSeal implements Seal {
  private static final int MAC_BYTES = 16;
  private static final int PAYLOAD_START = HEADER_BYTES + MAC_BYTES;

  private final byte[] key;

  MacSeal(byte[] key) {
    this.key = key;
  }

  @Override
  public int macBytes() {
    return MAC_BYTES;
  }

  @Override
  public byte[] seal(byte[] payload, int length, boolean last) {
    byte[] frame = Seal.newFrame(last, length, MAC_BYTES);
    System.arraycopy(payload, 0, frame, PAYLOAD_START, length);
    System.arraycopy(mac(frame), 0, frame, HEADER_BYTES, MAC_BYTES);
    return frame;
  }

  @Override
  public byte @Nullable [] open(byte[] frame) {
    byte[] stated = Arrays.copyOfRange(frame, HEADER_BYTES, PAYLOAD_START);
    return org.bouncycastle.util.Arrays.constantTimeAreEqual(stated, mac(frame))
        ? Seal.tail(frame, PAYLOAD_START)
        : null;
  }

  private byte[] mac(byte[] frame) {
    MD5Digest md5 = new MD5Digest();
    md5.update(key, 0, key.length);
    md5.update(frame, PAYLOAD_START, frame.length - PAYLOAD_START);
    byte[] mac = new byte[MAC_BYTES];
    md5.doFinal(mac, 0);
    return mac;
  }
}
