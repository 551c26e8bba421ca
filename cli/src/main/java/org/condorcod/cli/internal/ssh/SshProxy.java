package org.condorcod.cli.internal.ssh;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.condorcod.cli.internal.io.Platform;

/**
 * The ProxyCommand of ssh: a process that joins its standard streams to the session folder's
 * socket. ssh cannot use a Unix socket itself, and nc or socat may not be installed.
 */
final class SshProxy {
  private SshProxy() {}

  /** The shell command that starts it for that session folder. */
  static String commandLine(Path folder) {
    Module module = SshProxy.class.getModule();
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return Platform.current().quote(java.toString())
        + " -Xlog:disable -Xmx16m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData "
        // In the archive that has its own Java, the command is a module of that runtime.
        + (module.isNamed() ? "--module " + module.getName() + "/" : "-cp " + ownJar() + " ")
        + SshProxy.class.getName()
        + " "
        + Platform.current().quote(folder.toString());
  }

  private static String ownJar() {
    try {
      URL jar = SshProxy.class.getProtectionDomain().getCodeSource().getLocation();
      return Platform.current().quote(Path.of(jar.toURI()).toString());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args.length == 1 ? args[0] : "");
    if (!folder.toFile().getName().startsWith(SessionFolder.PREFIX)) {
      throw new IOException("Only `condor_cod ssh` can use this class.");
    }
    SocketChannel socket =
        SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve(SessionFolder.SOCKET)));
    Pump.start(new FileInputStream(FileDescriptor.in), Channels.newOutputStream(socket), socket);
    // If the command has been killed, nobody else removes the keys.
    Pump.copy(
        Pump.reading(socket),
        new FileOutputStream(FileDescriptor.out),
        () -> SessionFolder.delete(folder));
  }
}
