package org.condorcod.cli.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** Reads the lines of {@code --each}, as they come. */
final class TaskLines implements AutoCloseable {
  /** No argument may be longer. */
  private static final int LINE_BYTES = 128 << 10;

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final String name;
  private final InputStream in;
  private int number;
  private boolean afterCr;

  TaskLines(Invocation call, Option option) {
    boolean stdin = call.text(option).orElseThrow().equals("-");
    name = stdin ? "standard input" : TerminalText.echo(call.text(option).orElseThrow());
    try {
      in =
          new BufferedInputStream(
              stdin
                  ? call.shell().in()
                  : new FileInputStream(call.path(option).orElseThrow().toFile()));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** That of the last line that was read, from 1. */
  int number() {
    return number;
  }

  /** The next line without its end, which is LF, CRLF or CR. Null after the last. */
  @Nullable String next() {
    var bytes = new ByteArrayOutputStream();
    try {
      int next = in.read();
      next = afterCr && next == '\n' ? in.read() : next;
      if (next < 0) {
        return null;
      }
      number++;
      for (; next >= 0 && next != '\n' && next != '\r'; next = in.read()) {
        bytes.write(next);
        if (bytes.size() > LINE_BYTES) {
          throw about(
              new CodException(Reason.LIMIT_EXCEEDED, "It is longer than an argument may be."));
        }
      }
      afterCr = next == '\r';
      String line = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString();
      return number == 1 && line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
    } catch (CharacterCodingException e) {
      throw about(
          new CodException(
              Reason.INVALID_ARGUMENT, "It is not UTF-8 text. Save the file as UTF-8."));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** The failure, as one of the last line. */
  CodException about(CodException failure) {
    return new CodException(
        failure.reason(),
        "Line " + number + " of " + name + " cannot be used. " + failure.getMessage());
  }

  private CodException unreadable(IOException e) {
    return new CodException(
        Reason.FILE_ERROR, "Cannot read the lines of " + name + ": " + e.getMessage(), e);
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }
}
