package org.condorcod.internal.security.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.condorcod.internal.text.Limits;

/** Reads a credential cache from a KCM server, such as sssd-kcm, over its Unix socket. */
final class KcmClient implements AutoCloseable {
  private static final short PROTOCOL_VERSION = 0x0200;
  private static final short GET_PRINCIPAL = 8;
  private static final short LIST_ENTRIES = 9;
  private static final short GET_ENTRY = 10;
  private static final short GET_DEFAULT_CACHE = 20;
  private static final int ID_BYTES = 16;
  private static final byte[] NOTHING = {};

  private final SocketChannel socket;
  private byte[] cache;

  /** An empty name means the user's default cache. */
  KcmClient(String socketPath, String name) throws IOException {
    socket = SocketChannel.open(UnixDomainSocketAddress.of(socketPath));
    cache = name.isEmpty() ? NOTHING : (name + '\0').getBytes(UTF_8);
  }

  /** The cache's owner, in {@link CacheFormat}; no bytes if there is no such cache. */
  byte[] principal() throws IOException {
    if (cache.length == 0) {
      cache = call(GET_DEFAULT_CACHE, NOTHING);
    }
    return cache.length == 0 ? NOTHING : call(GET_PRINCIPAL, NOTHING);
  }

  /** The entries, each in {@link CacheFormat}. Call {@link #principal} first. */
  List<byte[]> entries() throws IOException {
    byte[] ids = call(LIST_ENTRIES, NOTHING);
    List<byte[]> entries = new ArrayList<>();
    for (int at = 0; at + ID_BYTES <= ids.length; at += ID_BYTES) {
      byte[] entry = call(GET_ENTRY, Arrays.copyOfRange(ids, at, at + ID_BYTES));
      if (entry.length > 0) {
        entries.add(entry);
      }
    }
    return entries;
  }

  /** The reply; no bytes if the server reports an error, as it does for what it does not have. */
  private byte[] call(short operation, byte[] argument) throws IOException {
    int length = 2 * Short.BYTES + cache.length + argument.length;
    ByteBuffer request = ByteBuffer.allocate(Integer.BYTES + length).putInt(length);
    socket.write(
        request.putShort(PROTOCOL_VERSION).putShort(operation).put(cache).put(argument).flip());
    DataInputStream in = new DataInputStream(Channels.newInputStream(socket));
    int replyLength = in.readInt();
    if (in.readInt() != 0 || replyLength < Integer.BYTES || replyLength > Limits.CREDENTIAL_BYTES) {
      throw new IOException("the server does not follow the KCM protocol");
    }
    int status = in.readInt();
    byte[] reply = in.readNBytes(replyLength - Integer.BYTES);
    return status == 0 ? reply : NOTHING;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
