package org.condorcod.internal.security.ssl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Failures;
import org.condorcod.internal.wire.RandomBytes;

/**
 * The messages of the SSL method (condor_auth_ssl.cpp). The two sides take turns, each sending its
 * status and its TLS records: until both have finished the handshake, and then until the daemon has
 * sent a secret. SCITOKENS then sends a token. After that TLS is dropped.
 */
public final class SslExchange {
  private static final Log LOG = Log.of(SslExchange.class);

  private static final int ERROR = -1;
  private static final int OK = 0;
  private static final int RECEIVING = 2;
  private static final int QUITTING = 3;
  private static final int HOLDING = 4;

  private static final int SECRET_BYTES = 256;
  private static final int MAX_TURNS = 32;

  private final Channel channel;
  private final TlsPump tls;
  private final Optional<ClientCertificate> certificate;
  private long received;
  private int turns;

  private SslExchange(Channel channel, SslSettings settings, String host, RandomBytes random)
      throws SslFailure {
    this.channel = channel;
    this.certificate = ClientCertificate.load(settings);
    TrustManager[] trust = {new DaemonTrust(settings, host)};
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(certificate.stream().toArray(KeyManager[]::new), trust, random.source());
      SSLEngine engine = context.createSSLEngine();
      engine.setUseClientMode(true);
      engine.setEnabledProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
      this.tls = new TlsPump(engine);
    } catch (GeneralSecurityException | SSLException e) {
      throw new SslFailure(
          "this JVM cannot start TLS (" + e.getMessage() + "). Check java.security");
    }
  }

  /**
   * Authenticates with the daemon that goes by that host name, up to the secret that it sends.
   *
   * @throws SslFailure if either side refuses; both are then ready for another method
   */
  public static SslExchange run(
      Channel channel, SslSettings settings, String host, RandomBytes random) throws SslFailure {
    boolean daemonReady = channel.getInt() == OK;
    channel.finishMessage();
    SslExchange exchange;
    try {
      if (!daemonReady) {
        throw new SslFailure(
            "the daemon cannot load its own certificate. Check AUTH_SSL_SERVER_CERTFILE and"
                + " AUTH_SSL_SERVER_KEYFILE on its machine");
      }
      exchange = new SslExchange(channel, settings, host, random);
    } catch (SslFailure e) {
      channel.putInt(ERROR);
      channel.endMessage();
      throw e;
    }
    channel.putInt(OK);
    channel.endMessage();
    exchange.shakeHands();
    exchange.receiveSecret();
    return exchange;
  }

  /** Gives up a method that was already agreed. */
  public static void withdraw(Channel channel) {
    channel.getInt();
    channel.finishMessage();
    channel.putInt(ERROR);
    channel.endMessage();
  }

  /** The secret that the daemon sent. */
  public byte[] secret() {
    return Arrays.copyOf(tls.plainText(), SECRET_BYTES);
  }

  /** Sends a bearer token inside TLS, and tells whether the daemon accepts it. */
  public boolean sendToken(String token) {
    byte[] bytes = token.getBytes(UTF_8);
    try {
      tls.write(
          ByteBuffer.allocate(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes).flip());
    } catch (SSLException e) {
      send(QUITTING);
      return false;
    }
    try {
      do {
        send(HOLDING);
      } while (!receive());
      return true;
    } catch (SslFailure refused) {
      return false;
    }
  }

  private void shakeHands() throws SslFailure {
    boolean daemonDone = false;
    do {
      advance();
      send(tls.established() ? HOLDING : RECEIVING);
      if (!(daemonDone && tls.established())) {
        daemonDone = receive();
      }
    } while (!(daemonDone && tls.established()));
    LOG.debug(
        () ->
            "SSL: handshake done, with "
                + certificate.map(String::valueOf).orElse("no certificate of ours"));
  }

  private void receiveSecret() throws SslFailure {
    while (true) {
      boolean daemonDone = receive();
      advance();
      byte[] secret = tls.plainText();
      send(secret.length >= SECRET_BYTES ? HOLDING : RECEIVING);
      if (daemonDone && secret.length >= SECRET_BYTES) {
        return;
      }
    }
  }

  /** Runs TLS on what has arrived. It is our turn, so a failure can be told to the daemon. */
  private void advance() throws SslFailure {
    try {
      tls.run();
    } catch (SSLException | RuntimeException e) { // the JDK throws both kinds at a peer's bytes
      send(QUITTING);
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof SslFailure failure) {
          throw failure;
        }
      }
      throw new SslFailure(
          "TLS failed: "
              + Certificates.shown(String.valueOf(e.getMessage()))
              + ". The daemon's log tells more with D_SECURITY");
    }
  }

  private void send(int status) {
    byte[] records = tls.takeOutgoing();
    channel.putInt(status);
    channel.putInt(records.length);
    channel.putBytes(records);
    channel.endMessage();
  }

  /** Takes the daemon's turn, and tells whether it has finished this stage. */
  private boolean receive() throws SslFailure {
    long status = channel.getInt();
    long length = channel.getInt();
    if (length < 0 || ++turns > MAX_TURNS) {
      throw Failures.protocol(channel.peerAddress(), "does not follow the SSL method's exchange");
    }
    if (length > Limits.TLS_HANDSHAKE_BYTES - received) {
      throw Failures.limit(
          channel.peerAddress(), "bytes in a TLS handshake", Limits.TLS_HANDSHAKE_BYTES);
    }
    received += length;
    tls.feed(channel.getBytes((int) length));
    channel.finishMessage();
    if (status == QUITTING || status == ERROR) {
      throw refusal();
    }
    return status == HOLDING;
  }

  private SslFailure refusal() {
    String alert = "";
    try {
      tls.run();
    } catch (SSLException | RuntimeException e) {
      alert = " (" + Certificates.shown(String.valueOf(e.getMessage())) + ")";
    }
    if (turns == 1) {
      return new SslFailure(
          "the daemon shares no TLS version or cipher with this JVM"
              + alert
              + ". Check AUTH_SSL_CIPHERLIST on its machine");
    }
    if (certificate.isEmpty()) {
      return new SslFailure(
          "the daemon wants a client certificate. Set "
              + SslSettings.CERTIFICATE
              + " and "
              + SslSettings.KEY);
    }
    return new SslFailure(
        "the daemon refused "
            + certificate.get()
            + alert
            + ". Its AUTH_SSL_SERVER_CAFILE must hold that authority, and its CERTIFICATE_MAPFILE"
            + " must map the subject");
  }
}
