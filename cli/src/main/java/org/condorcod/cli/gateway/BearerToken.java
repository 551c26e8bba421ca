package org.condorcod.cli.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** The secret that every gRPC call must send. It always comes from a file. */
public final class BearerToken {
  private static final int SHORTEST = 16;
  private static final int LONGEST = 1024;

  private final byte[] secret;

  private BearerToken(String text) {
    secret = text.getBytes(ISO_8859_1);
  }

  /** The text of a new token file. */
  public static String generate() {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(random) + "\n";
  }

  /** Reads a file that holds only the token. Other users must not be able to read or write it. */
  public static BearerToken read(Path file) {
    String text;
    try (InputStream in = Files.newInputStream(file)) {
      text = ascii(in.readNBytes(8 * LONGEST));
      if (isOpenToAll(file)) {
        throw unusable(file, "is open to every user. Run chmod 600 on it.");
      }
    } catch (IOException e) {
      throw unusable(file, "cannot be read. Check that it is a file, and its permissions.");
    }
    if (text.length() < SHORTEST || text.length() > LONGEST || !text.matches("[!-~]*")) {
      throw unusable(
          file,
          "must hold one word of "
              + SHORTEST
              + " to "
              + LONGEST
              + " ASCII characters. Name a file that does not exist, and a new token is written to it.");
    }
    return new BearerToken(text);
  }

  /** Whether this is the token. The time taken depends only on the length of the argument. */
  boolean matches(String offered) {
    return MessageDigest.isEqual(offered.getBytes(ISO_8859_1), secret);
  }

  /** ASCII in UTF-8, UTF-16 or UTF-32 differs only by NULs and a byte order mark. */
  private static String ascii(byte[] bytes) {
    return new String(bytes, ISO_8859_1)
        .replace("\0", "")
        .replaceFirst("^(\\xEF\\xBB\\xBF|\\xFF\\xFE|\\xFE\\xFF)", "")
        .strip();
  }

  private static boolean isOpenToAll(Path file) throws IOException {
    if (!file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return false;
    }
    var permissions = Files.getPosixFilePermissions(file);
    return permissions.contains(PosixFilePermission.OTHERS_READ)
        || permissions.contains(PosixFilePermission.OTHERS_WRITE);
  }

  private static CodException unusable(Path file, String problem) {
    return new CodException(Reason.FILE_ERROR, "The bearer token file " + file + " " + problem);
  }
}
