package org.condorcod.cli.internal.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/**
 * Finds arguments and variables whose bytes Java has changed. The JVM decodes them by the locale,
 * and silently replaces bytes that are not valid in it.
 */
public final class RawText {
  private static final char REPLACEMENT = '\ufffd';

  private RawText() {}

  /** Fails if the argument came from bytes that are not valid in the locale. */
  public static void requireDecodable(String argument) {
    if (argument.indexOf(REPLACEMENT) >= 0) {
      requireUtf8(argument);
    }
  }

  /** Fails unless a job, which gets the argument as UTF-8, would get the bytes that we got. */
  public static void requireUtf8(String argument) {
    if (wasChanged(argument)) {
      throw refusal("The argument " + TerminalText.echo(argument));
    }
  }

  /** The same for a variable. Its value may be a secret, and is not shown. */
  public static void requireUtf8(String name, String value) {
    if (wasChanged(name + "=" + value)) {
      throw refusal("The variable " + TerminalText.echo(name));
    }
  }

  /** Fails if Java cannot name this current folder, because of the bytes in its name. */
  public static void requireDecodable(Path folder) {
    String name = folder.toAbsolutePath().toString();
    if (name.indexOf(REPLACEMENT) >= 0 && !Files.isDirectory(folder.toAbsolutePath())) {
      throw refusal("The current folder " + TerminalText.echo(name));
    }
  }

  private static boolean wasChanged(String text) {
    if (text.getBytes(UTF_8).length == text.length()) {
      return false; // ASCII
    }
    try {
      return changedIn("/proc/self/cmdline", text) || changedIn("/proc/self/environ", text);
    } catch (IOException notLinux) {
      return text.indexOf(REPLACEMENT) >= 0;
    }
  }

  private static boolean changedIn(String file, String text) throws IOException {
    Charset locale = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
    for (String entry : Files.readString(Path.of(file), ISO_8859_1).split("\0", -1)) {
      byte[] raw = entry.getBytes(ISO_8859_1);
      String decoded = new String(raw, locale);
      if (decoded.endsWith(text) && !Arrays.equals(decoded.getBytes(UTF_8), raw)) {
        return true;
      }
    }
    return false;
  }

  private static CodException refusal(String what) {
    return new CodException(
        Reason.INVALID_ARGUMENT,
        what
            + " has bytes that cannot be passed on unchanged. Use valid UTF-8 text, in a UTF-8 locale.");
  }
}
