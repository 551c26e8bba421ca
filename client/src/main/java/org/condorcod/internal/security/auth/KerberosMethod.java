package org.condorcod.internal.security.auth;

import java.io.IOException;
import java.net.InetAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.condorcod.Outcome;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.kerberos.ApRequest;
import org.condorcod.internal.security.kerberos.KerberosClient;
import org.condorcod.internal.security.kerberos.KerberosException;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Failures;
import org.condorcod.internal.wire.RandomBytes;

/**
 * KERBEROS: we present a ticket, and the daemon proves that it can read it
 * (condor_auth_kerberos.cpp).
 */
final class KerberosMethod implements AuthMethod {
  private static final Log LOG = Log.of(KerberosMethod.class);
  private static final int ABORT = -1;
  private static final int DENY = 0;
  private static final int GRANT = 1;
  private static final int MUTUAL = 3;
  private static final int PROCEED = 4;

  private final Config config;
  private final KerberosClient client;

  KerberosMethod(Config config, RandomBytes random) {
    this.config = config;
    this.client = new KerberosClient(config, random);
  }

  @Override
  public String credential() {
    try {
      return login(Deadline.never()) + " " + service();
    } catch (IOException e) {
      return "";
    }
  }

  @Override
  public Optional<String> obstacle(Server server) {
    try {
      login(server.deadline());
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public Outcome authenticate(Channel channel, Server server) {
    InetAddress peer = channel.peerAddress().getAddress();
    ApRequest request;
    try {
      request =
          AuthMethod.waitFor(
              "the KDC or the name server",
              server.deadline(),
              () -> client.request(service(), hostNames(peer, server)));
    } catch (IOException e) {
      send(channel, ABORT);
      return new Rejected(String.valueOf(e.getMessage()));
    }
    LOG.debug(() -> "KERBEROS: using " + request);
    send(channel, PROCEED);
    byte[] message = request.encoded();
    channel.putInt(PROCEED);
    channel.putInt(message.length);
    channel.putBytes(message);
    channel.endMessage();
    if (receive(channel) != MUTUAL) {
      client.forgetTickets();
      return new Rejected(
          "the daemon refused "
              + request
              + ". Run kinit again. If that does not help, check the daemon's KERBEROS_SERVER_KEYTAB and both clocks");
    }
    channel.getInt(); // PROCEED
    byte[] reply = channel.getBytes((int) channel.getInt());
    channel.finishMessage();
    try {
      request.checkReply(reply);
    } catch (KerberosException e) {
      send(channel, DENY);
      receive(channel);
      return new Rejected(
          "the daemon could not prove that it can read " + request + ". Check its address");
    }
    send(channel, GRANT);
    if (receive(channel) != GRANT) {
      return new Rejected(
          "the daemon has no user for " + request + ". Its KERBEROS_MAP_FILE must list your realm");
    }
    return (Accepted) wrappedKey -> unwrap(request, wrappedKey, channel);
  }

  private String login(Deadline deadline) throws IOException {
    return AuthMethod.waitFor("the ticket cache", deadline, client::login);
  }

  private String service() {
    return config.get("KERBEROS_SERVER_SERVICE").orElse("host");
  }

  /** HTCondor uses the name in reverse DNS. The name in the address helps where that is missing. */
  private static List<String> hostNames(InetAddress peer, Server server) {
    Set<String> names = new LinkedHashSet<>();
    String reverse = peer.getCanonicalHostName();
    if (!reverse.equals(peer.getHostAddress())) {
      names.add(reverse);
    }
    String given = server.hostName();
    if (names.isEmpty() || !given.equals(peer.getHostAddress())) {
      names.add(given);
    }
    return List.copyOf(names);
  }

  private static byte[] unwrap(ApRequest request, byte[] wrappedKey, Channel channel) {
    try {
      return request.unwrap(wrappedKey);
    } catch (KerberosException e) {
      throw Failures.protocol(
          channel.peerAddress(), "sent a key that the Kerberos ticket cannot decrypt");
    }
  }

  private static void send(Channel channel, int status) {
    channel.putInt(status);
    channel.endMessage();
  }

  private static long receive(Channel channel) {
    long status = channel.getInt();
    channel.finishMessage();
    return status;
  }
}
