package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.RandomBytes;

/** The least of COD that it takes to try a {@link Connector}. */
public final class Cod {
  public static final RandomBytes RANDOM = new RandomBytes(null);

  public static final ClassAd REQUEST =
      ClassAd.builder().set("Command", "CA_REQUEST_CLAIM").set("ClaimType", "COD").build();

  private Cod() {}

  /** A session with no key, for COD commands, as if a recent daemon had granted it. */
  public static Session session() {
    Set<Command> cod = Set.of(Command.CA_AUTH_CMD);
    return new Session("s", null, "", "$CondorVersion: 25.0.0 $", "FS", cod, Long.MAX_VALUE);
  }

  public static Deadline soon() {
    return Deadline.after(Duration.ofSeconds(60));
  }

  /** A configuration of nothing but those settings, each as {@code NAME=value}. */
  public static Config config(String... settings) {
    Map<String, String> overrides = new HashMap<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      overrides.put(parts[0], parts[1]);
    }
    return Config.load(Map.of("CONDOR_CONFIG", "ONLY_ENV", "HOME", "/nonexistent"), overrides);
  }

  public static Connector connector(String... settings) {
    return new Connector(config(settings), null, null);
  }

  public static Connection send(
      Connector connector, DaemonAddress to, ClassAd ad, Deadline deadline) {
    return connector.send(
        to,
        Command.CA_AUTH_CMD,
        null,
        deadline,
        (channel, peer) -> {
          channel.putAd(ad);
          channel.endMessage();
        });
  }

  public static ClassAd ask(Connector connector, DaemonAddress to, ClassAd ad) {
    try (Connection connection = send(connector, to, ad, soon())) {
      return connection.channel().getAdMessage();
    }
  }

  public static ClassAd release(ClassAd grant) {
    return ClassAd.builder()
        .set("Command", "CA_RELEASE_CLAIM")
        .set("ClaimId", grant.string("ClaimId").orElseThrow())
        .set("VacateType", "Graceful")
        .build();
  }

  /** Requests a claim and releases it, and returns what the handshake settled. */
  public static Peer cycle(Connector connector, DaemonAddress to) {
    ClassAd grant;
    Peer peer;
    try (Connection connection = send(connector, to, REQUEST, soon())) {
      grant = connection.channel().getAdMessage();
      peer = connection.peer();
    }
    assertThat(grant.string("Result")).as("%s", grant.string("ErrorString")).contains("Success");
    assertThat(ask(connector, to, release(grant)).string("Result")).contains("Success");
    return peer;
  }

  /** Asks a startd for its slots, and returns what the handshake settled. */
  public static Peer query(Connector connector, DaemonAddress to, ClaimId underSessionOf) {
    ClassAd query =
        ClassAd.builder().set("TargetType", "Machine").set("Requirements", true).build();
    try (Connection connection =
        connector.send(
            to,
            Command.QUERY_STARTD_ADS,
            underSessionOf,
            soon(),
            (channel, peer) -> {
              channel.putAd(query);
              channel.endMessage();
            })) {
      assertThat(connection.channel().getInt()).isOne();
      assertThat(connection.channel().getAd().string("MyType")).isPresent();
      return connection.peer();
    }
  }

  /** The message of the failure, which must have that reason. */
  public static String failure(Reason reason, ThrowingCallable call) {
    CodException failure = catchThrowableOfType(CodException.class, call);
    assertThat(failure).as("the call's failure").isNotNull();
    assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
    return failure.getMessage();
  }
}
