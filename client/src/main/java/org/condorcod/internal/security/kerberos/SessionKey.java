package org.condorcod.internal.security.kerberos;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.condorcod.internal.wire.RandomBytes;

/** A ticket's key: AES with SHA-1 (RFC 3961 and 3962) or with SHA-2 (RFC 8009). */
final class SessionKey {
  private static final int BLOCK = 16;
  private static final byte FOR_CHECKSUM = (byte) 0x99;
  private static final byte FOR_ENCRYPTION = (byte) 0xaa;
  private static final byte FOR_INTEGRITY = 0x55;

  /** The encryption types, in MIT's order, each with the names that it has in krb5.conf. */
  enum Type {
    AES256_SHA1(18, 16, 32, "HmacSHA1", 12, "aes-sha1|aes256-(sha1|cts|cts-hmac-sha1-96)"),
    AES128_SHA1(17, 15, 16, "HmacSHA1", 12, "aes-sha1|aes128-(sha1|cts|cts-hmac-sha1-96)"),
    AES256_SHA384(20, 20, 32, "HmacSHA384", 24, "aes-sha2|aes256-(sha2|cts-hmac-sha384-192)"),
    AES128_SHA256(19, 19, 16, "HmacSHA256", 16, "aes-sha2|aes128-(sha2|cts-hmac-sha256-128)");

    final int number;
    private final int checksumNumber;
    private final int keyBytes;
    private final String hmac;
    private final int macBytes;
    private final String names;

    Type(int number, int checksumNumber, int keyBytes, String hmac, int macBytes, String names) {
      this.names = "(?i)[+-]?(default|aes|" + number + "|" + names + ")";
      this.number = number;
      this.checksumNumber = checksumNumber;
      this.keyBytes = keyBytes;
      this.hmac = hmac;
      this.macBytes = macBytes;
    }

    /** Those that the site lets a client ask a KDC for. */
    static List<Type> allowedBy(Krb5Conf conf) {
      String list =
          conf.setting("default_tgs_enctypes")
              .or(() -> conf.setting("permitted_enctypes"))
              .orElse("default");
      return Arrays.stream(values()).filter(type -> type.isIn(list)).toList();
    }

    /** The last word about it counts, and a minus takes it out. */
    private boolean isIn(String list) {
      return Arrays.stream(list.split("[\\s,]+", -1))
          .filter(word -> word.matches(names))
          .reduce((earlier, later) -> later)
          .filter(word -> !word.startsWith("-"))
          .isPresent();
    }

    private boolean isSha1() {
      return hmac.equals("HmacSHA1");
    }
  }

  private final Type type;
  private final byte[] key;

  private SessionKey(Type type, byte[] key) {
    this.type = type;
    this.key = key;
  }

  static SessionKey of(long typeNumber, byte[] key) throws KerberosException {
    for (Type type : Type.values()) {
      if (type.number == typeNumber) {
        if (key.length != type.keyBytes) {
          throw Der.damaged();
        }
        return new SessionKey(type, key);
      }
    }
    throw new KerberosException(
        "the ticket's key has the encryption type "
            + typeNumber
            + ", but only AES is supported. Put the AES types first in default_tkt_enctypes and permitted_enctypes in"
            + " krb5.conf, and run kinit again");
  }

  /** Returns an EncryptedData. The usage is the protocol's number for this kind of message. */
  Der encrypt(int usage, Der message, RandomBytes random) {
    byte[] plain = join(random.next(BLOCK), message.encode());
    byte[] encrypted = aes(Cipher.ENCRYPT_MODE, derive(usage, FOR_ENCRYPTION), plain);
    return Der.fields(
        Der.of(type.number), null, Der.of(join(encrypted, integrity(usage, plain, encrypted))));
  }

  byte[] decrypt(int usage, byte[] data) throws KerberosException {
    int length = data.length - type.macBytes;
    if (length < BLOCK) {
      throw Der.damaged();
    }
    byte[] encrypted = Arrays.copyOf(data, length);
    byte[] plain = aes(Cipher.DECRYPT_MODE, derive(usage, FOR_ENCRYPTION), encrypted);
    byte[] mac = Arrays.copyOfRange(data, length, data.length);
    if (!MessageDigest.isEqual(mac, integrity(usage, plain, encrypted))) {
      throw new KerberosException(
          "a reply was not encrypted with the ticket's key. Check the address, or run kinit again");
    }
    return Arrays.copyOfRange(plain, BLOCK, length);
  }

  /** Returns a Checksum. */
  Der checksum(int usage, Der message) {
    byte[] mac = hmac(derive(usage, FOR_CHECKSUM), message.encode(), type.macBytes);
    return Der.fields(Der.of(type.checksumNumber), Der.of(mac));
  }

  private byte[] integrity(int usage, byte[] plain, byte[] encrypted) {
    byte[] covered = type.isSha1() ? plain : join(new byte[BLOCK], encrypted);
    return hmac(derive(usage, FOR_INTEGRITY), covered, type.macBytes);
  }

  private byte[] derive(int usage, byte purpose) {
    byte[] label = ByteBuffer.allocate(5).putInt(usage).put(purpose).array();
    if (type.isSha1()) {
      byte[] first = aes(Cipher.ENCRYPT_MODE, key, fold(label));
      return Arrays.copyOf(join(first, aes(Cipher.ENCRYPT_MODE, key, first)), type.keyBytes);
    }
    int length = purpose == FOR_ENCRYPTION ? type.keyBytes : type.macBytes;
    ByteBuffer input = ByteBuffer.allocate(14).putInt(1).put(label).put((byte) 0);
    return hmac(key, input.putInt(length * Byte.SIZE).array(), length);
  }

  /**
   * RFC 3961's n-fold, from five bytes to one block: 16 copies, each rotated 13 bits further to the
   * right, are cut into blocks, which are added with end-around carry.
   */
  private static byte[] fold(byte[] label) {
    int bits = label.length * Byte.SIZE;
    long copy = new BigInteger(1, label).longValue();
    BigInteger copies = BigInteger.ZERO;
    for (int i = 0; i < BLOCK; i++) {
      copies = copies.shiftLeft(bits).or(BigInteger.valueOf(copy));
      copy = ((copy >> 13) | (copy << (bits - 13))) & ((1L << bits) - 1);
    }
    // Adding blocks with end-around carry is taking the remainder by 2^128 - 1.
    BigInteger overflow = BigInteger.ONE.shiftLeft(BLOCK * Byte.SIZE);
    byte[] sum = copies.mod(overflow.subtract(BigInteger.ONE)).or(overflow).toByteArray();
    return Arrays.copyOfRange(sum, 1, sum.length);
  }

  private static byte[] aes(int mode, byte[] key, byte[] data) {
    try {
      Cipher cipher = Cipher.getInstance("AES/CTS/NoPadding");
      cipher.init(mode, new SecretKeySpec(key, "AES"), new IvParameterSpec(new byte[BLOCK]));
      return cipher.doFinal(data);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks AES with ciphertext stealing", e);
    }
  }

  private byte[] hmac(byte[] macKey, byte[] data, int length) {
    try {
      Mac mac = Mac.getInstance(type.hmac);
      mac.init(new SecretKeySpec(macKey, type.hmac));
      return Arrays.copyOf(mac.doFinal(data), length);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + type.hmac, e);
    }
  }

  private static byte[] join(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }
}
