package org.condorcod.internal.starter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Optional;

/**
 * The line by which one of our jobs makes itself known, in the file {@code .cod-id}.
 *
 * @param folder the job's folder, whose random name proves which job this is
 * @param way how the client can acknowledge what the job has said
 * @param word a helper's answer
 * @param detail what follows the answer, or nothing
 */
public record Announcement(String folder, Way way, String word, String detail) {
  public static final String FILE = ".cod-id";

  /** By raising a flag, by a message, or not at all. */
  public enum Way {
    READS,
    HELPER,
    NONE
  }

  /** Stands for a starter that serves some other job. */
  static final Announcement OTHER = new Announcement("", Way.NONE, "", "");

  /** Empty if the line is not complete yet. */
  public static Optional<Announcement> parse(byte[] bytes) {
    String line = new String(bytes, US_ASCII);
    if (!line.endsWith("\n")) {
      return Optional.empty();
    }
    String[] words = (line.strip() + "   ").split(" ", 4);
    Way way =
        switch (words[1]) {
          case "reads" -> Way.READS;
          case "helper" -> Way.HELPER;
          default -> Way.NONE;
        };
    return Optional.of(new Announcement(words[0], way, words[2], words[3].strip()));
  }

  /** Whether reading a flag through the starter raises it. */
  public boolean readsRaiseFlags() {
    return way == Way.READS;
  }
}
