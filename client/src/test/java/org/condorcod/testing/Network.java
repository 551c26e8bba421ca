package org.condorcod.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;

/**
 * A network namespace with one cable to this machine, behind a firewall that lets connections out
 * but none in to a pool's port. It lasts as long as a process that reads from this JVM, so nothing
 * is left however the JVM ends.
 */
public final class Network implements AutoCloseable {
  private static final String CABLE =
      """
      set -e
      ip link add "cod$1" type veth peer name cable netns "$1"
      ip address add "$2/30" dev "cod$1"
      ip link set "cod$1" up
      nsenter --target "$1" --net ip -batch - <<END
      link set lo up
      address add $3/30 dev cable
      link set cable up
      rule add to $2 sport 20000-20999 blackhole
      END
      """;

  private final Process holder;

  /** Makes the namespace, or skips the test where pools cannot run. */
  public Network() throws IOException {
    Harness.skipWherePoolsCannotRun();
    Skip.unless(Needs.OnPath.has("ip"), "It needs ip on PATH");
    holder = new ProcessBuilder("unshare", "--net", "sh", "-c", "echo made; read -r _").start();
    if (holder.inputReader(UTF_8).readLine() == null) {
      throw new AssertionError("No network namespace: " + holder.errorReader(UTF_8).readLine());
    }
    var command = List.of("sh", "-c", CABLE, "sh", "" + holder.pid(), outside(), inside());
    Exit.of(new ProcessBuilder(command)).outOrFail();
  }

  /** Returns this machine's address on the cable. */
  public String outside() {
    return address(1);
  }

  /** Returns the namespace's address on the cable. */
  public String inside() {
    return address(2);
  }

  /** Returns the conf that puts a pool, and its tools, in the namespace. */
  public String conf() {
    return "/proc/" + holder.pid() + "/ns/net";
  }

  /** The range is set aside for tests (RFC 2544); the process id keeps parallel runs apart. */
  private String address(int host) {
    long subnet = holder.pid() % (1 << 14) * 4;
    return "198.19." + subnet / 256 + "." + (subnet % 256 + host);
  }

  @Override
  public void close() {
    holder.destroy();
  }
}
