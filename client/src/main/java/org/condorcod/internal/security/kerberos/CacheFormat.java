package org.condorcod.internal.security.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads MIT's format of credential caches, versions 3 and 4. KCM sends its entries in version 4.
 * Damaged bytes give {@link BufferUnderflowException}.
 */
final class CacheFormat {
  private static final int VERSION_3 = 0x0503;
  private static final int VERSION_4 = 0x0504;
  private static final int CLOCK_OFFSET = 1;

  private final ByteBuffer in;
  private boolean version3;
  private Duration clockOffset = Duration.ZERO;

  CacheFormat(byte[] bytes) {
    in = ByteBuffer.wrap(bytes);
  }

  /** Reads a file's header, and tells whether it is that of a cache. */
  boolean header() {
    int version = in.getShort();
    version3 = version == VERSION_3;
    if (version == VERSION_4) {
      CacheFormat fields = new CacheFormat(bytes(in.getShort()));
      while (fields.hasMore()) {
        int tag = fields.in.getShort();
        ByteBuffer value = ByteBuffer.wrap(fields.bytes(fields.in.getShort()));
        if (tag == CLOCK_OFFSET) {
          clockOffset = Duration.ofSeconds(value.getInt(), 1000L * value.getInt());
        }
      }
    }
    return version3 || version == VERSION_4;
  }

  boolean hasMore() {
    return in.hasRemaining();
  }

  Principal principal() {
    in.getInt(); // The type of name.
    int count = in.getInt();
    String realm = new String(counted(), UTF_8);
    List<String> parts = new ArrayList<>();
    while (parts.size() < count) {
      parts.add(new String(counted(), UTF_8));
    }
    return new Principal(parts, realm);
  }

  Ticket ticket() {
    Principal client = principal();
    Principal service = principal();
    int keyType = in.getShort();
    if (version3) {
      in.getShort(); // The same again.
    }
    byte[] key = counted();
    bytes(8); // The times of login and of the ticket's start.
    Instant expires = Instant.ofEpochSecond(Integer.toUnsignedLong(in.getInt()));
    bytes(9); // The limit of renewal, and flags.
    skipTypedList(); // Addresses.
    skipTypedList(); // Authorization data.
    byte[] encoded = counted();
    counted(); // A second ticket.
    return new Ticket(client, service, keyType, key, expires, encoded, clockOffset);
  }

  private void skipTypedList() {
    for (int left = in.getInt(); left > 0; left--) {
      in.getShort();
      counted();
    }
  }

  private byte[] counted() {
    return bytes(in.getInt());
  }

  private byte[] bytes(int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
