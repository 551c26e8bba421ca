package org.condorcod.cli;

import java.io.IOException;
import java.nio.channels.SocketChannel;

/**
 * Has a second core set up what is slow about a first connection, in the order of need, while the
 * first reads the arguments and the configuration. It leaves only initialised classes behind.
 */
final class Preload extends Thread {
  /** Every cipher and digest starts this, and it builds tables of its own. */
  private static final String CRYPTO = "org.bouncycastle.crypto.CryptoServicesRegistrar";

  Preload() {
    super("condor_cod-preload");
    setDaemon(true);
  }

  @Override
  public void run() {
    try {
      Class.forName(CRYPTO);
      SocketChannel.open().close();
    } catch (ClassNotFoundException | IOException ignored) {
      // The command will meet the same trouble, if it matters, and report it.
    }
  }
}
