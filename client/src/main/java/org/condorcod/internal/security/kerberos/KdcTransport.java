package org.condorcod.internal.security.kerberos;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.condorcod.internal.text.Limits;

/** Carries one request to a realm's KDCs, each in turn: first by TCP, then by UDP. */
final class KdcTransport {
  private static final int DEFAULT_PORT = 88;
  private static final int WAIT_MILLIS = 3000;
  private static final int DATAGRAM_BYTES = 65_536;

  private KdcTransport() {}

  /** The reply of the first KDC that answers. An interrupt ends the wait. */
  static byte[] ask(Krb5Conf conf, String realm, byte[] request) throws KerberosException {
    List<String> kdcs = conf.kdcs(realm);
    if (kdcs.isEmpty() && conf.findsKdcsInDns()) {
      kdcs = KdcRecords.lookUp("dns:", realm);
    }
    if (kdcs.isEmpty()) {
      throw new KerberosException(
          "no KDC is known for the realm "
              + realm
              + ". Name one under [realms] in "
              + conf
              + ", or set KRB5_CONFIG");
    }
    List<String> failures = new ArrayList<>();
    for (boolean tcp : new boolean[] {true, false}) {
      for (String kdc : kdcs) {
        try {
          return tcp ? byTcp(address(kdc), request) : byUdp(address(kdc), request);
        } catch (IOException | IllegalArgumentException e) {
          if (tcp) {
            failures.add(kdc + ": " + (e.getMessage() == null ? "no reply" : e.getMessage()));
          }
        }
      }
    }
    throw new KerberosException(
        "no KDC of the realm "
            + realm
            + " answered ("
            + String.join("; ", failures)
            + "). Check "
            + conf);
  }

  private static InetSocketAddress address(String kdc) throws IOException {
    if (kdc.contains("://")) {
      throw new IOException(
          "a KDC proxy is not supported; get the service's ticket with kvno first");
    }
    String text = kdc.replaceFirst("^(tcp|udp)/", "");
    int colon = text.lastIndexOf(':');
    InetSocketAddress address =
        colon > text.lastIndexOf(']')
            ? new InetSocketAddress(
                text.substring(0, colon), Integer.parseInt(text.substring(colon + 1)))
            : new InetSocketAddress(text, DEFAULT_PORT);
    if (address.isUnresolved()) {
      throw new UnknownHostException("unknown host");
    }
    return address;
  }

  private static byte[] byTcp(InetSocketAddress kdc, byte[] request) throws IOException {
    try (SocketChannel channel = SocketChannel.open()) {
      channel.socket().connect(kdc, WAIT_MILLIS);
      channel.socket().setSoTimeout(WAIT_MILLIS);
      channel.write(
          ByteBuffer.allocate(Integer.BYTES + request.length)
              .putInt(request.length)
              .put(request)
              .flip());
      DataInputStream in = new DataInputStream(channel.socket().getInputStream());
      int length = in.readInt();
      if (length < 0 || length > Limits.HANDSHAKE_MESSAGE_BYTES) {
        throw new IOException("this is not a KDC");
      }
      return in.readNBytes(length);
    }
  }

  private static byte[] byUdp(InetSocketAddress kdc, byte[] request) throws IOException {
    try (DatagramChannel channel = DatagramChannel.open()) {
      channel.connect(kdc).write(ByteBuffer.wrap(request));
      channel.socket().setSoTimeout(WAIT_MILLIS);
      DatagramPacket reply = new DatagramPacket(new byte[DATAGRAM_BYTES], DATAGRAM_BYTES);
      channel.socket().receive(reply);
      return Arrays.copyOf(reply.getData(), reply.getLength());
    }
  }
}
