package org.condorcod.internal.dispatch;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.Route;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Dialler;
import org.condorcod.internal.wire.Failures;
import org.condorcod.internal.wire.RandomBytes;
import org.condorcod.internal.wire.ReverseListener;
import org.condorcod.internal.wire.SharedPort;
import org.jspecify.annotations.Nullable;

/**
 * The route to a daemon that accepts no connections from outside (CCB). It stays connected to its
 * brokers, and one of them asks it to connect to us (ccb_client.cpp, ccb_server.cpp).
 */
final class Brokers implements Route {
  private static final Log LOG = Log.of(Brokers.class);

  /** How often we look for a refusal from the broker while we wait for the daemon. */
  private static final Duration POLL = Duration.ofMillis(50);

  /** The most time for each broker but the last. */
  private static final Duration TIME_PER_BROKER = Duration.ofSeconds(5);

  private static final int SECRET_BYTES = 20;
  private static final String LOOK_IT_UP =
      "The daemon is down, or has a new address: look it up with condor_status.";

  private final Config config;
  private final Dialler dialler;
  private final Connector connector;
  private final RandomBytes random;

  /** The broker that worked last. It goes first, so a dead broker is not waited for each time. */
  private volatile String lastGood = "";

  Brokers(Config config, Dialler dialler, Connector connector, RandomBytes random) {
    this.random = random;
    this.config = config;
    this.dialler = dialler;
    this.connector = connector;
  }

  @Override
  public Channel open(DaemonAddress to, Deadline deadline) {
    List<String> contacts = new ArrayList<>();
    for (String contact : to.brokers()) {
      contacts.add(broker(contact).equals(lastGood) ? 0 : contacts.size(), contact);
    }
    StringBuilder failures = new StringBuilder();
    for (int i = 0; i < contacts.size(); i++) {
      int left = contacts.size() - i;
      Deadline share =
          left == 1
              ? deadline
              : deadline.atMost(deadline.remaining().dividedBy(left)).atMost(TIME_PER_BROKER);
      try {
        Channel channel = ask(contacts.get(i), to, share);
        channel.deadline(deadline);
        lastGood = broker(contacts.get(i));
        return channel;
      } catch (IOException | CodException e) {
        dialler.checkRunning();
        failures.append(" Broker ").append(broker(contacts.get(i))).append(": ").append(why(e));
      }
    }
    throw new CodException(
        Reason.UNREACHABLE,
        "The daemon at "
            + Failures.name(to)
            + " must connect back through a broker (CCB), and did not."
            + failures);
  }

  private Channel ask(String contact, DaemonAddress to, Deadline deadline) throws IOException {
    DaemonAddress broker = DaemonAddress.parse(broker(contact));
    if (!broker.brokers().isEmpty()) {
      throw unreachable("It is itself behind a broker. Run from a machine that can connect to it.");
    }
    String number = contact.substring(contact.indexOf('#') + 1);
    if (number.contains("#")) {
      return tunnel(broker, number.split("#", 2), to, deadline);
    }
    try (ReverseListener listener = new ReverseListener(config, dialler, random);
        Connection request =
            connector.send(
                broker,
                Command.CCB_REQUEST,
                null,
                deadline,
                (channel, peer) -> writeRequest(channel, number, listener))) {
      Channel reply = request.channel();
      String address = listener.listen(reply.localAddress().getAddress());
      LOG.debug(() -> "Asked broker " + broker + " to have " + to + " connect to " + address);
      boolean answered = false;
      while (!deadline.expired()) {
        Channel channel = listener.poll(POLL, to, deadline);
        if (channel != null) {
          return channel;
        }
        if (!answered && reply.awaitInput(Duration.ZERO)) {
          checkReply(reply.getAd(), address);
          answered = true;
        }
      }
      throw unreachable("No connection came in time. " + mustReach(address));
    }
  }

  /**
   * A daemon behind a chain of brokers does not connect back. The first broker joins our connection
   * to the daemon's, and relays it.
   *
   * @param route the first broker's number for the next one, and the numbers after that
   */
  private Channel tunnel(
      DaemonAddress broker, String[] route, DaemonAddress to, Deadline deadline) {
    String secret = HexFormat.of().formatHex(random.next(SECRET_BYTES));
    ClassAd ad =
        ClassAd.builder()
            .set("CCBID", route[0])
            .set("CCBRoute", route[1].replace('#', ' '))
            .set("CCBStreamingRequired", true)
            .set("ClaimId", secret)
            .set("MyAddress", "")
            .set("Name", "condor_cod")
            .build();
    Connection request =
        connector.send(
            broker,
            Command.CCB_REQUEST,
            null,
            deadline,
            (channel, peer) -> {
              channel.putAd(ad);
              channel.endMessage();
            });
    try {
      Channel relay = request.channel();
      ClassAd reply = relay.getAdMessage();
      if (!reply.bool("Result").orElse(false)) {
        throw unreachable(
            "It says \"" + reply.string("ErrorString").orElse("") + "\". " + LOOK_IT_UP);
      }
      if (relay.getInt() != Command.CCB_REVERSE_CONNECT.code()
          || !relay.getAdMessage().string("ClaimId").orElse("").equals(secret)) {
        throw Failures.protocol(
            relay.peerAddress(), "relayed a connection that is not the daemon's");
      }
      Channel channel = relay.startOver();
      SharedPort.askFor(to, channel);
      return channel;
    } catch (CodException e) {
      request.close();
      throw e;
    }
  }

  private static void writeRequest(Channel channel, String number, ReverseListener listener) {
    channel.putAd(
        ClassAd.builder()
            .set("CCBID", number)
            .set("ClaimId", listener.secret())
            .set("MyAddress", listener.listen(channel.localAddress().getAddress()))
            .set("Name", "condor_cod")
            .build());
    channel.endMessage();
  }

  private static void checkReply(ClassAd reply, String address) {
    if (!reply.bool("Result").orElse(false)) {
      String message = reply.string("ErrorString").orElse("");
      throw unreachable(
          "It says \""
              + message
              + "\". "
              + (message.contains("registered") ? LOOK_IT_UP : mustReach(address)));
    }
  }

  private static String mustReach(String address) {
    return "The daemon must be able to connect to this machine at "
        + address
        + ". Open the ports from IN_LOWPORT to IN_HIGHPORT in the firewall, set"
        + " TCP_FORWARDING_HOST behind a NAT, or run from a machine that it can reach.";
  }

  private static String broker(String contact) {
    return contact.substring(0, contact.indexOf('#'));
  }

  /** An unknown outcome at the broker does not matter, since the daemon's command was not sent. */
  private static @Nullable String why(Exception e) {
    boolean unknown = e instanceof CodException cod && cod.reason() == Reason.OUTCOME_UNKNOWN;
    return unknown && e.getCause() != null ? e.getCause().getMessage() : e.getMessage();
  }

  private static CodException unreachable(String message) {
    return new CodException(Reason.UNREACHABLE, message);
  }
}
