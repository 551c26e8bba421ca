package org.condorcod.cli.gateway;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** Where the server listens. TLS is required except on loopback. */
public record Endpoint(InetSocketAddress address, @Nullable Tls tls) {
  /** The PEM files of the server's certificate chain and its private key. */
  public record Tls(Path certificates, Path key) {}

  public Endpoint {
    if (tls == null && !address.getAddress().isLoopbackAddress()) {
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "Listening on "
              + address.getHostString()
              + " needs TLS, or the bearer token and claim keys would cross the network unencrypted. Give --tls-cert and --tls-key, or listen on 127.0.0.1.");
    }
  }

  /** Reads {@code HOST:PORT}, or a {@code PORT} on loopback. Port 0 picks a free port. */
  public static Endpoint parse(String text, @Nullable Tls tls) {
    try {
      URI uri = new URI("//" + (text.contains(":") ? text : "127.0.0.1:" + text));
      if (uri.getHost() == null || !uri.getPath().isEmpty()) {
        throw malformed(text);
      }
      InetAddress host = InetAddress.getByName(uri.getHost());
      return new Endpoint(new InetSocketAddress(host, uri.getPort()), tls);
    } catch (URISyntaxException | IllegalArgumentException e) {
      throw malformed(text);
    } catch (UnknownHostException e) {
      throw new CodException(
          Reason.INVALID_ADDRESS,
          "The host of " + text + " is unknown. Give an address of this machine to listen on.");
    }
  }

  /** The {@code host:port} of this endpoint, once it is bound to that port. */
  String at(int port) {
    String host = address.getHostString();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  private static CodException malformed(String text) {
    return new CodException(
        Reason.INVALID_ADDRESS,
        "Cannot listen on '"
            + text
            + "'. Give PORT, HOST:PORT or [IPv6]:PORT, with a port from 0 to 65535.");
  }
}
