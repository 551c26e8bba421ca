package org.condorcod.cli.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Recognizes a write to a pipe whose reader has gone, as in {@code | head}. */
public final class BrokenPipe {
  /** What a shell reports for a command that SIGPIPE has ended. */
  public static final int STATUS = 141;

  private BrokenPipe() {}

  /**
   * Java gives no errno, only its text in the user's language. So this breaks a pipe to compare.
   */
  public static boolean is(@Nullable Throwable failure) {
    if (!(failure instanceof IOException)) {
      return false;
    }
    try {
      Pipe pipe = Pipe.open();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        pipe.source().close();
        sink.write(ByteBuffer.allocate(1));
      }
      return false;
    } catch (IOException broken) {
      return Objects.equals(broken.getMessage(), failure.getMessage());
    }
  }
}
