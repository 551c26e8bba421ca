package org.condorcod.internal.security.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.InvalidPathException;
import org.condorcod.Outcome;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.RandomBytes;

/**
 * MUNGE: the local munged seals a random key together with our user id, and the daemon's munged
 * opens it (condor_auth_munge.cpp). The daemon proves nothing about itself.
 */
final class MungeMethod implements AuthMethod {
  private static final String DEFAULT_SOCKET = "/run/munge/munge.socket.2";
  private static final int KEY_BYTES = 24;
  private static final int OK = 0;
  private static final int ERROR = -1;

  private static final int MAGIC = 0x00606d4b;

  /** The protocol's version, the type "encode", and the number of retries. */
  private static final byte[] ENCODE = {4, 2, 0};

  /** The default cipher, MAC and compression, and no realm. */
  private static final byte[] DEFAULTS = {1, 1, 1, 0};

  private static final int DEFAULT_LIFETIME = 0;
  private static final int ANY_ID = -1;

  private final String socket;
  private final RandomBytes random;

  MungeMethod(Config config, RandomBytes random) {
    this.socket =
        config.environment("MUNGE_SOCKET").filter(path -> !path.isEmpty()).orElse(DEFAULT_SOCKET);
    this.random = random;
  }

  @Override
  public String credential() {
    return System.getProperty("user.name") + " " + socket;
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    byte[] key = random.next(KEY_BYTES);
    try {
      send(channel, OK, AuthMethod.waitFor("it", server.deadline(), () -> seal(key)));
    } catch (IOException | InvalidPathException e) {
      send(channel, ERROR, "The client got no credential from munged");
      return new Rejected(
          "munged at "
              + socket
              + " gave no credential ("
              + (e instanceof EOFException ? "it hung up" : e.getMessage())
              + "). Start munged, or set MUNGE_SOCKET to its socket");
    }
    long verdict = channel.getInt();
    channel.finishMessage();
    return verdict == OK
        ? new SharedSecret(key)
        : new Rejected(
            "the daemon refused the credential from "
                + socket
                + ". Both machines need the same munge.key and the same time, and your user id needs an account there");
  }

  private static void send(Channel channel, int status, String text) {
    channel.putInt(status);
    channel.putString(text);
    channel.endMessage();
  }

  private String seal(byte[] key) throws IOException {
    int bodyBytes = DEFAULTS.length + 4 * Integer.BYTES + key.length;
    ByteBuffer request = ByteBuffer.allocate(2 * Integer.BYTES + ENCODE.length + bodyBytes);
    request.putInt(MAGIC).put(ENCODE).putInt(bodyBytes);
    request.put(DEFAULTS).putInt(DEFAULT_LIFETIME).putInt(ANY_ID).putInt(ANY_ID);
    request.putInt(key.length).put(key);
    try (SocketChannel munged = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      munged.write(request.flip());
      return readCredential(new DataInputStream(Channels.newInputStream(munged)));
    }
  }

  private static String readCredential(DataInputStream in) throws IOException {
    if (in.readInt() != MAGIC) {
      throw new IOException("this is not munged");
    }
    in.skipNBytes(ENCODE.length + Integer.BYTES);
    int error = in.readUnsignedByte();
    String message = text(in, in.readUnsignedByte());
    if (error != 0) {
      throw new IOException(message);
    }
    int length = in.readInt();
    if (length < 1 || length > Limits.TOKEN_CHARS) {
      throw new IOException("this is not munged");
    }
    return text(in, length);
  }

  /** Reads a string, and drops the NUL at its end. */
  private static String text(DataInputStream in, int length) throws IOException {
    return new String(in.readNBytes(length), UTF_8).replaceAll("\\p{Cc}", "");
  }
}
