package org.condorcod.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/**
 * Reads text as editors and shells save it: UTF-8, UTF-16 or UTF-32, with or without a byte order
 * mark, or else Latin-1. Every kind of line end becomes LF.
 */
public final class TextFile {
  private static final char BYTE_ORDER_MARK = '\uFEFF';
  private static final char DOS_END_OF_FILE = 0x1a;

  private TextFile() {}

  /** The file's text. Fails with FILE_ERROR, or LIMIT_EXCEEDED past {@code maxBytes}. */
  public static String read(Path file, int maxBytes) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString(), maxBytes);
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  /** The rest of the stream, which is left open. Messages call it {@code source}. */
  public static String read(InputStream in, String source, int maxBytes) {
    try {
      byte[] bytes = in.readNBytes(maxBytes);
      if (bytes.length == maxBytes && in.read() >= 0) {
        throw overLimit(source, maxBytes + " bytes");
      }
      return decode(bytes, source);
    } catch (IOException e) {
      throw unreadable(source, e);
    }
  }

  /**
   * Passes on each line of the stream, without holding them all. This is for formats whose content
   * is ASCII: other characters may be replaced, and byte order marks after the first are kept.
   */
  public static void readLines(
      InputStream in, String source, int maxBytes, Consumer<String> lines) {
    try {
      BOMInputStream text = afterMark(in);
      var reader = new InputStreamReader(text, charset(text));
      var line = new StringBuilder();
      char[] buffer = new char[8192];
      long total = 0;
      boolean afterReturn = false;
      for (int count; (count = reader.read(buffer)) >= 0; total += count) {
        for (int i = 0; i < count; i++) {
          char c = buffer[i];
          if (c == 0) {
            throw notText(source, "it holds zero bytes");
          } else if (c != '\r' && c != '\n' && c != DOS_END_OF_FILE) {
            line.append(c);
          } else if (!afterReturn || c != '\n') {
            lines.accept(line.toString());
            line.setLength(0);
          }
          afterReturn = c == '\r';
        }
        if (total + count > maxBytes) {
          throw overLimit(source, maxBytes + " bytes");
        } else if (line.length() > Limits.LINE_CHARS) {
          throw overLimit(source, Limits.LINE_CHARS + " characters in a line");
        }
      }
      lines.accept(line.toString());
    } catch (IOException e) {
      throw unreadable(source, e);
    }
  }

  private static String decode(byte[] bytes, String source) throws IOException {
    BOMInputStream in = afterMark(new ByteArrayInputStream(bytes));
    Charset charset = charset(in);
    String text;
    try {
      text = charset.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
    } catch (CharacterCodingException e) {
      if (in.hasBOM() || !charset.equals(UTF_8)) {
        throw notText(source, "it begins as " + charset + ", but is damaged");
      }
      text = new String(bytes, ISO_8859_1);
    }
    if (text.indexOf(0) >= 0) {
      throw notText(source, "it holds zero bytes");
    }
    return normalize(text);
  }

  /**
   * The text with LF for every line end, and without the byte order marks that begin a file and,
   * where files were joined, a line.
   */
  public static String normalize(String text) {
    String mark = String.valueOf(BYTE_ORDER_MARK);
    String lines = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', '\n');
    int start = 0;
    while (lines.startsWith(mark, start)) {
      start++;
    }
    boolean dosEnd = lines.length() > start && lines.charAt(lines.length() - 1) == DOS_END_OF_FILE;
    return lines.substring(start, lines.length() - (dosEnd ? 1 : 0)).replace("\n" + mark, "\n");
  }

  private static BOMInputStream afterMark(InputStream in) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(new BufferedInputStream(in))
        .setByteOrderMarks(ByteOrderMark.UTF_8, UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE)
        .get();
  }

  /** Without a mark the zero bytes tell, because all of our formats begin with ASCII. */
  private static Charset charset(BOMInputStream in) throws IOException {
    if (in.hasBOM()) {
      return Charset.forName(in.getBOMCharsetName());
    }
    in.mark(4);
    byte[] start = in.readNBytes(4);
    in.reset();
    if (start.length < 2 || (start[0] != 0 && start[1] != 0)) {
      return UTF_8;
    }
    boolean wide =
        start.length == 4 && start[1] == 0 && (start[0] == 0 || (start[2] | start[3]) == 0);
    return Charset.forName((wide ? "UTF-32" : "UTF-16") + (start[0] == 0 ? "BE" : "LE"));
  }

  private static CodException notText(String source, String why) {
    return new CodException(
        Reason.FILE_ERROR,
        source + " is not a text file: " + why + ". Save it again as plain text in UTF-8.");
  }

  private static CodException overLimit(String source, String limit) {
    return new CodException(
        Reason.LIMIT_EXCEEDED,
        source + " is over the limit of " + limit + ". Is it the right file?");
  }

  /** The FILE_ERROR for a file that cannot be opened or read. */
  public static CodException unreadable(String source, IOException e) {
    String why;
    if (e instanceof NoSuchFileException) {
      why = "there is no such file. Check the path.";
    } else if (e instanceof AccessDeniedException) {
      why = "permission denied. Check its owner and mode.";
    } else {
      String cause =
          e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
      why = (cause == null ? "input failed" : cause) + ". Name a readable text file.";
    }
    return new CodException(Reason.FILE_ERROR, "Cannot read " + source + ": " + why, e);
  }
}
