package org.condorcod.cli.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Standard output or error. It is unbuffered, and escapes control characters in lines. */
public final class Output {
  public static final int STDOUT = 1;
  public static final int STDERR = 2;

  private final OutputStream stream;
  private final int descriptor;

  public Output(OutputStream stream, int descriptor) {
    this.stream = stream;
    this.descriptor = descriptor;
  }

  /** Prints a result. Fails with {@code FILE_ERROR} if it cannot be written. */
  public void print(String line) {
    print(List.of(line));
  }

  /** Prints a result in one piece. An interrupt ends the wait if nobody reads it. */
  public void print(List<String> lines) {
    printAsIs(joined(lines));
  }

  /** Prints a result that is our own text, with any escape sequences. */
  public void printAsIs(String text) {
    boolean interruptedBefore = Thread.interrupted(); // the result is printed anyway
    try {
      byte[] bytes = text.getBytes(UTF_8);
      write(bytes, 0, bytes.length);
    } catch (ClosedByInterruptException e) {
      throw new CodException(
          Reason.CANCELLED, "Interrupted while standard output was not being read.", e);
    } catch (IOException e) {
      throw new CodException(
          Reason.FILE_ERROR,
          "Cannot write to standard output: "
              + e.getMessage()
              + ". Check where it is redirected to.",
          e);
    } finally {
      if (interruptedBefore) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Writes all the bytes, also if another process has made the descriptor non-blocking. */
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (stream instanceof FileOutputStream file) {
      for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
        if (file.getChannel().write(rest) == 0) {
          LockSupport.parkNanos(1_000_000);
        }
      }
    } else {
      stream.write(bytes, offset, length);
    }
  }

  /** Prints a message, and ignores write errors. */
  public void remark(String line) {
    remark(List.of(line));
  }

  public void remark(List<String> lines) {
    draw(joined(lines));
  }

  /** Writes our own text as it is, with any escape sequences. */
  public void draw(String text) {
    try {
      stream.write(text.getBytes(UTF_8));
    } catch (IOException ignored) {
      // There is no other stream to report it on.
    }
  }

  /** The underlying stream, for a job's own output. */
  public OutputStream stream() {
    return stream;
  }

  public boolean isTerminal() {
    if (!(stream instanceof FileOutputStream)) {
      return false;
    }
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException | UnsupportedOperationException notLinux) {
      return hasConsole();
    }
  }

  @SuppressWarnings("SystemConsoleNull") // null is the only sign before JDK 22
  private static boolean hasConsole() {
    Console console = System.console();
    try {
      return console != null && (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException beforeJdk22) {
      return true;
    }
  }

  private static String joined(List<String> lines) {
    var text = new StringBuilder();
    for (String line : lines) {
      text.append(TerminalText.printable(line)).append(System.lineSeparator());
    }
    return text.toString();
  }
}
