package org.condorcod.internal.security.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One value in ASN.1's DER encoding, with the few types that Kerberos uses. */
final class Der {
  private static final int INTEGER = 0x02;
  private static final int BIT_STRING = 0x03;
  private static final int OCTET_STRING = 0x04;
  private static final int TIME = 0x18;
  private static final int STRING = 0x1b;
  private static final int SEQUENCE = 0x30;
  private static final int APPLICATION = 0x60;
  private static final int FIELD = 0xa0;
  private static final int LONG_LENGTH = 0x80;
  private static final DateTimeFormatter TIME_FORMAT =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final int tag;
  private final byte[] content;

  private Der(int tag, byte[] content) {
    this.tag = tag;
    this.content = content;
  }

  static Der of(long number) {
    return new Der(INTEGER, BigInteger.valueOf(number).toByteArray());
  }

  static Der of(byte[] bytes) {
    return new Der(OCTET_STRING, bytes);
  }

  static Der of(String text) {
    return new Der(STRING, text.getBytes(UTF_8));
  }

  static Der of(Instant time) {
    return new Der(TIME, TIME_FORMAT.format(time).getBytes(UTF_8));
  }

  /** 32 flags, of which only the given one is set. Flag 0 is the highest bit. */
  static Der flag(int number) {
    byte[] bits = new byte[5];
    bits[1 + number / 8] = (byte) (0x80 >> (number % 8));
    return new Der(BIT_STRING, bits);
  }

  /** 32 flags, none of them set. */
  static Der noFlags() {
    return new Der(BIT_STRING, new byte[5]);
  }

  static Der list(List<Der> items) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Der item : items) {
      out.writeBytes(item.encode());
    }
    return new Der(SEQUENCE, out.toByteArray());
  }

  /** A sequence whose fields are numbered from 0. A null field is left out. */
  static Der fields(@Nullable Der... values) {
    List<Der> fields = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      Der value = values[i];
      if (value != null) {
        fields.add(new Der(FIELD + i, value.encode()));
      }
    }
    return list(fields);
  }

  /** This value as a message of the given type. */
  Der asMessage(int type) {
    return new Der(APPLICATION + type, encode());
  }

  byte[] encode() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (content.length < LONG_LENGTH) {
      out.write(content.length);
    } else {
      int lengthBytes = Integer.BYTES - Integer.numberOfLeadingZeros(content.length) / 8;
      out.write(LONG_LENGTH + lengthBytes);
      for (int i = lengthBytes - 1; i >= 0; i--) {
        out.write(content.length >> (8 * i));
      }
    }
    out.writeBytes(content);
    return out.toByteArray();
  }

  /** Reads the first value in those bytes. Its parts are read when they are asked for. */
  static Der parse(byte[] bytes) throws KerberosException {
    return read(bytes, 1).stream().findFirst().orElseThrow(Der::damaged);
  }

  private static List<Der> read(byte[] bytes, int most) throws KerberosException {
    List<Der> values = new ArrayList<>();
    for (int at = 0; at < bytes.length && values.size() < most; ) {
      if (bytes.length - at < 2) {
        throw damaged();
      }
      int tag = bytes[at++] & 0xff;
      int length = bytes[at++] & 0xff;
      if (length >= LONG_LENGTH) {
        int lengthBytes = length - LONG_LENGTH;
        if (lengthBytes > 3 || lengthBytes > bytes.length - at) {
          throw damaged();
        }
        for (length = 0; lengthBytes > 0; lengthBytes--) {
          length = (length << 8) | (bytes[at++] & 0xff);
        }
      }
      if (length > bytes.length - at) {
        throw damaged();
      }
      values.add(new Der(tag, Arrays.copyOfRange(bytes, at, at + length)));
      at += length;
    }
    return values;
  }

  boolean isMessage(int type) {
    return tag == APPLICATION + type;
  }

  /** The sequence inside a message. */
  Der body() throws KerberosException {
    return parse(content);
  }

  List<Der> items() throws KerberosException {
    return read(content, Integer.MAX_VALUE);
  }

  /** The field of a sequence that has that number. */
  Der field(int number) throws KerberosException {
    for (Der field : items()) {
      if (field.tag == FIELD + number) {
        return parse(field.content);
      }
    }
    throw damaged();
  }

  long number() throws KerberosException {
    if (tag != INTEGER || content.length == 0) {
      throw damaged();
    }
    return new BigInteger(content).longValue();
  }

  byte[] bytes() {
    return content;
  }

  String text() {
    return new String(content, UTF_8);
  }

  Instant time() throws KerberosException {
    try {
      return LocalDateTime.parse(text(), TIME_FORMAT).toInstant(ZoneOffset.UTC);
    } catch (DateTimeParseException e) {
      throw damaged();
    }
  }

  static KerberosException damaged() {
    return new KerberosException("a Kerberos message or ticket is damaged. Run kinit again");
  }
}
