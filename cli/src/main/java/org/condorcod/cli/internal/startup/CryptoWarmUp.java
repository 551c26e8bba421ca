package org.condorcod.cli.internal.startup;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import org.bouncycastle.crypto.CryptoServicesRegistrar;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.modes.gcm.BasicGCMMultiplier;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/**
 * Loads the cipher and socket classes on a second thread, while the main thread reads the arguments
 * and the configuration. It encrypts zeros, and discards the result.
 */
public final class CryptoWarmUp extends Thread {
  /** About the size of a slot's ad. */
  private static final int REPLY_BYTES = 8192;

  public CryptoWarmUp() {
    super("condor_cod-preload");
    setDaemon(true);
  }

  @Override
  public void run() {
    if (KernelRandom.isAvailable()) {
      CryptoServicesRegistrar.setSecureRandom(new KernelRandom()); // For ECDH blinding.
    }
    var gcm = GCMBlockCipher.newInstance(AESEngine.newInstance(), new BasicGCMMultiplier());
    gcm.init(true, new AEADParameters(new KeyParameter(new byte[32]), 128, new byte[16]));
    gcm.processBytes(new byte[REPLY_BYTES], 0, REPLY_BYTES, new byte[REPLY_BYTES], 0);
    try {
      SocketChannel.open().close();
    } catch (IOException ignored) {
      // The command gets the same error if it needs a socket, and reports it.
    }
  }
}
