package org.condorcod.cli.internal.ssh;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalInt;
import java.util.UUID;
import org.condorcod.cli.internal.io.Output;

/**
 * Carries the exit status in the session's output. Where a site runs jobs in a container, the
 * starter runs the command on sshd's behalf, and sshd reports 0 whatever the command does.
 */
final class StatusMark {
  private static final int DIGITS = 3;

  /** Output that ends with this byte waits for the next. It is in no UTF-8 text. */
  private static final byte FIRST = (byte) 0xf5;

  private final String nonce = UUID.randomUUID().toString();
  private final int length = 1 + nonce.length() + DIGITS;

  private volatile OptionalInt status = OptionalInt.empty();

  /** Has a shell write the mark when it exits: the first byte, the nonce and the status. */
  String trap() {
    return "trap 'printf \"\\365%s%03d\" " + nonce + " $? >&2' EXIT";
  }

  /** The status, if a mark has come. */
  OptionalInt status() {
    return status;
  }

  /** Copies all but the mark. */
  void copy(InputStream from, Output to) throws IOException {
    byte[] buffer = new byte[64 << 10];
    int held = 0; // The bytes at the buffer's start that may be the beginning of a mark.
    for (int count; (count = from.read(buffer, held, buffer.length - held)) >= 0; ) {
      int end = held + count;
      int at = find(buffer, end);
      to.write(buffer, 0, at);
      if (end - at >= length) {
        status =
            OptionalInt.of(
                Integer.parseInt(new String(buffer, at + length - DIGITS, DIGITS, US_ASCII)));
        to.write(buffer, at + length, end - at - length);
        at = end;
      }
      held = end - at;
      System.arraycopy(buffer, at, buffer, 0, held);
    }
    to.write(buffer, 0, held);
  }

  /** Where the mark begins, or as much of it as fits before the end; or else the end. */
  private int find(byte[] bytes, int end) {
    for (int at = 0; at < end; at++) {
      if (bytes[at] == FIRST && beginsAt(bytes, at, end)) {
        return at;
      }
    }
    return end;
  }

  private boolean beginsAt(byte[] bytes, int at, int end) {
    for (int i = 1; i < length && at + i < end; i++) {
      byte next = bytes[at + i];
      if (i <= nonce.length() ? next != nonce.charAt(i - 1) : next < '0' || next > '9') {
        return false;
      }
    }
    return true;
  }
}
