package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart the stream in which {@code relaying.sh} sends downloads. Each entry is a kind, a size
 * and a path, each ended by a zero byte, and then that many bytes. The last entry is {@code end}.
 */
public final class DownloadParser {
  private static final int FIELD_BYTES = 8192;

  /** Is given the entries in turn. */
  public interface Receiver {
    /** {@code path} is empty if the name is not UTF-8. */
    void entry(String kind, Optional<String> path);

    /** The next bytes of the last entry. */
    void bytes(byte[] bytes, int offset, int count);
  }

  private final Receiver receiver;
  private final ByteArrayOutputStream field = new ByteArrayOutputStream();
  private @Nullable String kind;
  private long size = -1;
  private long bytesLeft;
  private boolean ended;
  private boolean damaged;

  public DownloadParser(Receiver receiver) {
    this.receiver = receiver;
  }

  public void accept(byte[] bytes) {
    for (int i = 0; i < bytes.length && !damaged; ) {
      if (bytesLeft > 0) {
        int count = (int) Math.min(bytesLeft, bytes.length - i);
        receiver.bytes(bytes, i, count);
        bytesLeft -= count;
        i += count;
      } else {
        acceptHeader(bytes[i++]);
      }
    }
  }

  /** Whether the stream has ended exactly where it should. */
  public boolean isWhole() {
    return ended && !damaged;
  }

  private void acceptHeader(byte next) {
    damaged = ended || field.size() > FIELD_BYTES;
    if (next != 0) {
      field.write(next);
      return;
    }
    Optional<String> text = decode(field.toByteArray());
    field.reset();
    if (kind == null) {
      kind = text.orElse("");
      damaged |= !kind.matches("next|folder|file|runnable|missing|unreadable|skipped|end");
    } else if (size < 0) {
      damaged |= !text.orElse("").matches("[0-9]{1,18}");
      size = damaged ? 0 : Long.parseLong(text.orElseThrow());
    } else if (!damaged) {
      ended = kind.equals("end");
      receiver.entry(kind, text);
      bytesLeft = ended ? 0 : size;
      kind = null;
      size = -1;
    }
  }

  private static Optional<String> decode(byte[] bytes) {
    try {
      return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }
}
