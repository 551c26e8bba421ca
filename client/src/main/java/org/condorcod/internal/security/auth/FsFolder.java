package org.condorcod.internal.security.auth;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Optional;

/**
 * The folder that a daemon asks for in FS authentication. Only three forms are made, so that a peer
 * can neither have folders made where it likes, nor pass on another daemon's challenge:
 *
 * <ul>
 *   <li>{@code FS_XXXa1b2c3};
 *   <li>{@code FS_127.0.0.1_9618_XXXa1b2c3}, with the daemon's address;
 *   <li>that with a last {@code _}, which asks us to add the address that we dialled.
 * </ul>
 */
final class FsFolder {
  private static final String PREFIX = "FS_";
  private static final int RANDOM_CHARS = 9;
  private static final int QUOTED_CHARS = 120;

  private final String asked;
  private final String parent;
  private final InetSocketAddress peer;
  private final boolean bound;

  /** With {@code bound} false, the address in a name is neither checked nor added. */
  FsFolder(String asked, String parent, InetSocketAddress peer, boolean bound) {
    this.asked = asked;
    this.parent = withoutLastSlashes(parent);
    this.peer = peer;
    this.bound = bound;
  }

  /** Why this folder must not be made. */
  Optional<String> objection() {
    if (asked.isEmpty()) {
      return Optional.of("the daemon could not choose a folder; its log says why");
    }
    int slash = asked.lastIndexOf('/');
    if (slash < 0
        || !withoutLastSlashes(asked.substring(0, slash)).equals(parent)
        || !asked.startsWith(PREFIX, slash + 1)) {
      return unexpected();
    }
    String[] parts = asked.substring(slash + 1 + PREFIX.length()).split("_", -1);
    if (parts.length == 1) {
      return isRandomPart(parts[0]) ? Optional.empty() : unexpected();
    }
    if (!(parts.length == 3 || (parts.length == 4 && parts[3].isEmpty()))
        || !isMadeOf(parts[0], "0123456789abcdefABCDEF.:")
        || !isMadeOf(parts[1], "0123456789")
        || !isRandomPart(parts[2])) {
      return unexpected();
    }
    if (bound && !(isPeer(parts[0]) && parts[1].equals(Integer.toString(peer.getPort())))) {
      return Optional.of(
          "the folder "
              + quoted()
              + " does not name the address that we dialled, "
              + dialled()
              + "; dial the daemon directly, or use another method");
    }
    return Optional.empty();
  }

  /** What we add to the name, and tell the daemon that we added; often nothing. */
  String suffix() {
    return bound && asked.endsWith("_") ? dialled() : "";
  }

  String path() {
    return asked + suffix();
  }

  private Optional<String> unexpected() {
    return Optional.of(
        "the daemon asked for the folder "
            + quoted()
            + ", which is not an FS_ folder in "
            + parent
            + "; if the daemon has an FS_LOCAL_DIR, set the same here");
  }

  private String quoted() {
    return asked.length() > QUOTED_CHARS ? asked.substring(0, QUOTED_CHARS) + "..." : asked;
  }

  private String dialled() {
    String ip = peer.getAddress().getHostAddress().split("%", -1)[0];
    return (peer.getAddress() instanceof Inet4Address ? ip : "[" + ip + "]") + ":" + peer.getPort();
  }

  private boolean isPeer(String ip) {
    if (ip.indexOf(':') < 0) {
      return ip.equals(peer.getAddress().getHostAddress());
    }
    try {
      // In brackets it is parsed, and never looked up.
      return InetAddress.getByName("[" + ip + "]").equals(peer.getAddress());
    } catch (UnknownHostException e) {
      return false;
    }
  }

  /** The C library fills in the last six of the template's nine X, or all of them. */
  private static boolean isRandomPart(String text) {
    return text.length() == RANDOM_CHARS
        && isMadeOf(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
  }

  private static boolean isMadeOf(String text, String alphabet) {
    for (int i = 0; i < text.length(); i++) {
      if (alphabet.indexOf(text.charAt(i)) < 0) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  private static String withoutLastSlashes(String path) {
    int end = path.length();
    while (end > 0 && path.charAt(end - 1) == '/') {
      end--;
    }
    return path.substring(0, end);
  }
}
