package org.condorcod.internal.security.auth;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Optional;

/**
 * The folder that a daemon asks for in FS authentication. Only three forms are made, so that a peer
 * can neither have folders made where it likes, nor pass on another daemon's challenge:
 *
 * <ul>
 *   <li>{@code FS_XXXa1b2c3};
 *   <li>{@code FS_127.0.0.1_9618_XXXa1b2c3}, with the daemon's address;
 *   <li>that with a last {@code _}, which asks us to add the address that we connected to.
 * </ul>
 *
 * <p>FS_REMOTE has the last two with the prefix {@code FS_REMOTE_}, and {@code
 * FS_REMOTE_host_pid_XXXa1b2c3}.
 */
final class FsFolder {
  private static final String LETTERS_AND_DIGITS =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  private static final int RANDOM_CHARS = 9;
  private static final int QUOTED_CHARS = 120;

  private final String asked;
  private final String parent;
  private final InetSocketAddress peer;
  private final Optional<String> socket;
  private final boolean bound;
  private final boolean remote;
  private final String prefix;

  /** With {@code bound} false, the address in a name is neither checked nor added. */
  FsFolder(
      String asked,
      String parent,
      InetSocketAddress peer,
      Optional<String> socket,
      boolean bound,
      boolean remote) {
    this.socket = socket;
    this.remote = remote;
    this.prefix = remote ? "FS_REMOTE_" : "FS_";
    this.asked = asked;
    this.parent = withoutLastSlashes(parent);
    this.peer = peer;
    this.bound = bound;
  }

  /** The setting that names the parent folder. */
  static String setting(boolean remote) {
    return remote ? "FS_REMOTE_DIR" : "FS_LOCAL_DIR";
  }

  /** Why this folder must not be made. */
  Optional<String> problem() {
    if (asked.isEmpty()) {
      return Optional.of("the daemon could not choose a folder; its log says why");
    }
    int slash = asked.lastIndexOf('/');
    if (slash < 0
        || !withoutLastSlashes(asked.substring(0, slash)).equals(parent)
        || !asked.startsWith(prefix, slash + 1)) {
      return unexpected();
    }
    String[] parts = asked.substring(slash + 1 + prefix.length()).split("_", -1);
    if (remote && isHostAndPid(parts)) {
      return Optional.empty();
    }
    if (parts.length == 1 && !remote) {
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
              + " does not name the address that we connected to, "
              + peerAddress()
              + "; connect to the daemon directly, or use another method");
    }
    return Optional.empty();
  }

  /** What we add to the name, and tell the daemon that we added; often nothing. */
  String suffix() {
    return bound && asked.endsWith("_")
        ? peerAddress() + socket.map(id -> "?sock=" + id).orElse("")
        : "";
  }

  String path() {
    return asked + suffix();
  }

  private Optional<String> unexpected() {
    return Optional.of(
        "the daemon asked for the folder "
            + quoted()
            + ", which is not an "
            + prefix
            + " folder in "
            + parent
            + "; if the daemon has an "
            + setting(remote)
            + ", set the same here");
  }

  private String quoted() {
    return asked.length() > QUOTED_CHARS ? asked.substring(0, QUOTED_CHARS) + "..." : asked;
  }

  private String peerAddress() {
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

  /** The host is a short name, so it has no dot or colon and is never taken for an address. */
  private static boolean isHostAndPid(String[] parts) {
    int count = parts.length;
    return count >= 3
        && isMadeOf(String.join("_", Arrays.copyOf(parts, count - 2)), LETTERS_AND_DIGITS + "-_")
        && isMadeOf(parts[count - 2], "0123456789")
        && isRandomPart(parts[count - 1]);
  }

  /** The C library fills in the last six of the template's nine X, or all of them. */
  private static boolean isRandomPart(String text) {
    return text.length() == RANDOM_CHARS && isMadeOf(text, LETTERS_AND_DIGITS);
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
