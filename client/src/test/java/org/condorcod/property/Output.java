package org.condorcod.property;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.condorcod.Signal;

/** Keeps a program's output in a file, and hears it ask for a signal. */
final class Output extends OutputStream {
  private static final String REQUEST = "<please send ";

  private final OutputStream file;
  private final Consumer<Signal> sender;
  private String tail = "";

  Output(Path file, Consumer<Signal> sender) throws IOException {
    this.file = Files.newOutputStream(file);
    this.sender = sender;
  }

  /** The shell command by which a program asks. */
  static String askFor(String signal) {
    return "echo '" + REQUEST + signal + ">'";
  }

  @Override
  public void write(int one) throws IOException {
    write(new byte[] {(byte) one}, 0, 1);
  }

  /** A program that asks writes nothing more until it has the signal, so the request comes last. */
  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    file.write(bytes, offset, count);
    int kept = Math.min(count, 32);
    tail += new String(bytes, offset + count - kept, kept, ISO_8859_1);
    tail = tail.substring(Math.max(0, tail.length() - 32));
    int at = tail.lastIndexOf(REQUEST);
    if (at >= 0 && tail.endsWith(">\n")) {
      String name = tail.substring(at + REQUEST.length(), tail.length() - 2);
      tail = "";
      sender.accept(Signal.valueOf(name));
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
