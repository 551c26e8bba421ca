package org.condorcod.internal.starter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Optional;

/**
 * The line by which one of our jobs makes itself known, in the file {@code .cod-id}.
 *
 * @param folder the job's folder, whose random name proves which job this is
 * @param way how the client can raise the job's flags: {@code reads}, {@code helper} or {@code
 *     none}
 * @param word a helper's answer
 * @param detail what follows the answer, or nothing
 */
public record Announcement(String folder, String way, String word, String detail) {
  public static final String FILE = ".cod-id";

  /** Stands for a starter that serves some other job. */
  static final Announcement OTHER = new Announcement("", "", "", "");

  /** Empty if the line is not complete yet. */
  public static Optional<Announcement> parse(byte[] bytes) {
    String line = new String(bytes, US_ASCII);
    if (!line.endsWith("\n")) {
      return Optional.empty();
    }
    String[] words = (line.strip() + "   ").split(" ", 4);
    return Optional.of(new Announcement(words[0], words[1], words[2], words[3].strip()));
  }

  /** Whether reading a flag through the starter raises it. */
  public boolean readsRaiseFlags() {
    return way.equals("reads");
  }
}
