package org.condorcod.id;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.Secrets;
import org.condorcod.internal.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * The name of a claim and the key to it: {@code <address>#birthdate#sequence#key}. The key of a
 * batch claim has {@link SessionInfo} in front. The public form, which logs show, has {@code ...}
 * in place of both.
 *
 * <p>Only {@link #reveal()} returns the key. Immutable. Two ids are equal if their whole texts are,
 * so an id does not equal its public form.
 */
public final class ClaimId {
  private static final String HIDDEN = "#...";

  private final DaemonAddress address;
  private final long birthdate;
  private final long sequence;
  private final @Nullable SessionInfo session;
  private final String name;
  private final String secret;

  private ClaimId(
      DaemonAddress address,
      long birthdate,
      long sequence,
      @Nullable SessionInfo session,
      String name,
      String secret) {
    this.address = address;
    this.birthdate = birthdate;
    this.sequence = sequence;
    this.session = session;
    this.name = name;
    this.secret = secret;
  }

  /**
   * Reads an id from any version of HTCondor, or its public form.
   *
   * <p>The text may be as it was pasted: in quotes or parentheses, after {@code ClaimId =}, inside
   * a line of a log, with backslash escapes or a line end. Brackets and inner quotes that a shell
   * has removed are put back if there is only one way to do it.
   *
   * @throws CodException {@code INVALID_ID}, or {@code LIMIT_EXCEEDED} if it is too long. The
   *     message quotes no part of the text.
   */
  public static ClaimId parse(String text) {
    if (text.length() > Limits.ID_CHARS) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "The claim id is longer than the limit of "
              + Limits.ID_CHARS
              + " characters. Give the id alone.");
    }
    String clean = PastedText.clean(text);
    try {
      return ofPasted(clean);
    } catch (Malformed e) {
      var failure =
          new CodException(
              Reason.INVALID_ID,
              "The claim id "
                  + e.getMessage()
                  + ". An id reads <host:port>#birthdate#sequence#key. A shell cuts it at < & # or ;"
                  + " and removes its quotes, so put it in single quotes (in cmd.exe, double ones) or read it from a file.");
      throw clean.isEmpty() ? failure.withDetail(Detail.NO_ID) : failure;
    }
  }

  /**
   * Reads the one id in a file. The file may hold a bare id, the startd's reply to a request (in
   * either ClassAd syntax), lines of a daemon's log, or the text or JSON that the command line
   * prints for a request. The slot's other claims in a reply are ignored. The file may be in UTF-8,
   * UTF-16 or UTF-32.
   *
   * @throws CodException {@code INVALID_ID} if it holds no id, a malformed one or several that
   *     differ; {@code FILE_ERROR}; {@code LIMIT_EXCEEDED}
   */
  public static ClaimId read(Path file) {
    return read(file, false).get(0);
  }

  /**
   * Reads to the end of the stream, as {@link #read(Path)} reads a file, and leaves it open.
   *
   * @param source what to call the stream in messages
   */
  public static ClaimId read(InputStream in, String source) {
    return IdFile.read(in, source, false).get(0);
  }

  /**
   * Reads every id in a file of any form that {@link #read(Path)} takes, such as one id on each
   * line, or several replies. The list is in the file's order and is never empty. It has each claim
   * once, with its key if the file gives the key.
   *
   * @throws CodException {@code INVALID_ID} if it holds no id or a malformed one, or if it is a log
   *     that names several claims; {@code FILE_ERROR}; {@code LIMIT_EXCEEDED}
   */
  public static List<ClaimId> readAll(Path file) {
    return read(file, true);
  }

  /**
   * Reads to the end of the stream, as {@link #readAll(Path)} reads a file, and leaves it open.
   *
   * @param source what to call the stream in messages
   */
  public static List<ClaimId> readAll(InputStream in, String source) {
    return IdFile.read(in, source, true);
  }

  private static List<ClaimId> read(Path file, boolean several) {
    try (InputStream in = Files.newInputStream(file)) {
      return IdFile.read(in, file.toString(), several);
    } catch (IOException e) {
      throw TextFile.unreadable(file.toString(), e);
    }
  }

  /**
   * The failure's {@link CodException#claimsLeft()} as ids. They are in their public form, which is
   * enough for {@code cod.claim(id).release()}.
   */
  public static List<ClaimId> leftBy(CodException failure) {
    return failure.claimsLeft().stream().map(ClaimId::parse).toList();
  }

  /**
   * Makes any text safe to log: every claim id in it is replaced by its public form, and every
   * token loses its signature. The rest of the text is not changed.
   */
  public static String hideKeys(String text) {
    return Secrets.hide(text);
  }

  private static ClaimId ofPasted(String text) throws Malformed {
    try {
      return of(text);
    } catch (Malformed notAlone) {
      ClaimId found = null;
      for (String each : IdsInText.find(text)) {
        ClaimId id = of(each);
        if (found != null && !found.name.equals(id.name)) {
          throw new Malformed("is one of several in the text, so it is not clear which is meant");
        }
        found = found == null || found.isPublic() ? id : found;
      }
      if (found == null) {
        throw notAlone;
      }
      return found;
    }
  }

  private static ClaimId of(String text) throws Malformed {
    if (text.isEmpty()) {
      throw new Malformed("is empty");
    }
    int first = endOfAddress(text);
    DaemonAddress address = address(text.substring(0, first));
    if (first == text.length()) {
      throw new Malformed("is cut short after its address");
    }
    if (text.charAt(first) != '#') {
      throw new Malformed("has no '#' after its address");
    }
    int second = text.indexOf('#', first + 1);
    if (second < 0) {
      throw new Malformed("is cut short before its sequence number");
    }
    int third = text.indexOf('#', second + 1) < 0 ? text.length() : text.indexOf('#', second + 1);
    long birthdate = Ascii.number(text.substring(first + 1, second), 12);
    long sequence = Ascii.number(text.substring(second + 1, third), 18);
    if (birthdate < 0 || sequence < 0) {
      throw new Malformed(
          "has a " + (birthdate < 0 ? "birthdate" : "sequence") + " that is not a number");
    }
    String name = address + text.substring(first, third);
    if (third == text.length()) { // the oldest startds made no key
      return new ClaimId(address, birthdate, sequence, null, name, "");
    }

    String key = text.substring(third + 1);
    SessionInfo session = null;
    if (key.startsWith("[")) {
      int close = key.lastIndexOf(']');
      if (close < 0) {
        throw new Malformed("is cut short inside its session info");
      }
      session = SessionInfo.of(key.substring(1, close));
      key = key.substring(close + 1);
    }
    if (key.equals("...")) {
      return new ClaimId(address, birthdate, sequence, null, name, HIDDEN);
    }
    if (!Ascii.isWord(key, "")) {
      throw new Malformed(
          key.isEmpty()
              ? "is cut short before its key"
              : "has unexpected text in or after its key");
    }
    return new ClaimId(
        address, birthdate, sequence, session, name, "#" + (session == null ? "" : session) + key);
  }

  /** An address may hold '#', so its first '>' ends it ({@code condor_claimid_parser.h}). */
  private static int endOfAddress(String text) throws Malformed {
    int close = text.indexOf('>');
    if (close >= 0) {
      return close + 1;
    }
    int hash = text.indexOf('#');
    if (text.startsWith("<") || text.contains("CCBID=")) {
      throw new Malformed("is cut short, or has lost the '>' that ends its address");
    }
    if (hash < 0) {
      throw new Malformed("does not begin with an address");
    }
    return hash;
  }

  private static DaemonAddress address(String text) throws Malformed {
    try {
      return DaemonAddress.of(text.endsWith(">") && !text.startsWith("<") ? '<' + text : text);
    } catch (Malformed e) {
      throw new Malformed("begins with an address that " + e.getMessage());
    }
  }

  /** The startd's address as the id gives it. Before HTCondor 8.8.7 it had no parameters. */
  public DaemonAddress address() {
    return address;
  }

  /** When the startd that made the claim was started. A restart drops all its claims. */
  public Instant birthdate() {
    return Instant.ofEpochSecond(birthdate);
  }

  /** The claim's number on that startd: the 3 of {@code COD3}. */
  public long sequence() {
    return sequence;
  }

  /** Whether this is the public form, which names a claim but has no key. */
  public boolean isPublic() {
    return secret.equals(HIDDEN);
  }

  /** The settings of the security session that the id defines. The public form has none. */
  public Optional<SessionInfo> session() {
    return Optional.ofNullable(session);
  }

  /** This id without its key and session info. It is equal for all ids of one claim. */
  public ClaimId publicForm() {
    return isPublic() ? this : new ClaimId(address, birthdate, sequence, null, name, HIDDEN);
  }

  /** The whole id, exactly as the startd knows it. Keep it out of logs: it holds the key. */
  public String reveal() {
    return name + secret;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClaimId that && name.equals(that.name) && secret.equals(that.secret);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  /** The public form, which ends {@code #sequence#...}. */
  @Override
  public String toString() {
    return name + HIDDEN;
  }
}
