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
 * Has a second core load and compile what is slow about a first connection, while the first reads
 * the arguments and the configuration. It works on zeros, and keeps no result.
 */
public final class CryptoWarmUp extends Thread {
  /** About a slot's ad. */
  private static final int REPLY_BYTES = 8192;

  public CryptoWarmUp() {
    super("condor_cod-preload");
    setDaemon(true);
  }

  @Override
  public void run() {
    if ("Linux".equals(System.getProperty("os.name"))) {
      CryptoServicesRegistrar.setSecureRandom(new KernelRandom()); // It blinds ECDH with one.
    }
    var gcm = GCMBlockCipher.newInstance(AESEngine.newInstance(), new BasicGCMMultiplier());
    gcm.init(true, new AEADParameters(new KeyParameter(new byte[32]), 128, new byte[16]));
    gcm.processBytes(new byte[REPLY_BYTES], 0, REPLY_BYTES, new byte[REPLY_BYTES], 0);
    try {
      SocketChannel.open().close();
    } catch (IOException ignored) {
      // The command will meet the same trouble, if it matters, and report it.
    }
  }
}
