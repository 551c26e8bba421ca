package org.condorcod.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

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
   * is ASCII: other characters may be replaced, and byte order marks are kept.
   */
  public static void readLines(
      InputStream in, String source, int maxBytes, Consumer<String> lines) {
    try {
      byte[] start = in.readNBytes(4);
      Charset wide = wideCharset(start);
      var whole = new PushbackInputStream(in, 4);
      whole.unread(start);
      var reader = new InputStreamReader(whole, wide == null ? UTF_8 : wide);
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

  /** The text in those bytes. Fails with FILE_ERROR if they are not text. */
  public static String decode(byte[] bytes, String source) {
    Charset wide = wideCharset(bytes);
    String text;
    try {
      text = (wide == null ? UTF_8 : wide).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      if (wide != null || startsWith(bytes, 0xef, 0xbb, 0xbf)) {
        throw notText(source, "it begins as " + (wide == null ? UTF_8 : wide) + ", but is damaged");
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

  /**
   * Without a byte order mark, the zero bytes show the encoding, because all of our formats begin
   * with an ASCII character.
   */
  private static @Nullable Charset wideCharset(byte[] b) {
    if (b.length >= 4 && b[2] == 0 && b[3] == 0 && (b[1] == 0 || startsWith(b, 0xff, 0xfe))) {
      return Charset.forName("UTF-32LE");
    }
    if (b.length >= 4 && startsWith(b, 0, 0)) {
      return Charset.forName("UTF-32BE");
    }
    if (b.length >= 2 && (b[1] == 0 || startsWith(b, 0xff, 0xfe))) {
      return UTF_16LE;
    }
    if (b.length >= 2 && (b[0] == 0 || startsWith(b, 0xfe, 0xff))) {
      return UTF_16BE;
    }
    return null;
  }

  private static boolean startsWith(byte[] bytes, int... prefix) {
    for (int i = 0; i < prefix.length; i++) {
      if (i == bytes.length || (bytes[i] & 0xff) != prefix[i]) {
        return false;
      }
    }
    return true;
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
