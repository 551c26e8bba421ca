package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Await;

/**
 * Sends single commands as they are, with none of the checks and workarounds of the real client.
 */
final class RawClient implements AutoCloseable {
  private final DaemonAddress daemon;
  private final Connector connector;

  /** With no token it authenticates by FS. */
  RawClient(DaemonAddress daemon, String token) {
    this(daemon, token, Map.of());
  }

  RawClient(DaemonAddress daemon, String token, Map<String, String> settings) {
    this.daemon = daemon;

    Config config = Config.load(Map.of("CONDOR_CONFIG", "ONLY_ENV"), settings);
    connector = new Connector(config, token, null);
  }

  static RawClient of(StubStartd stub) {
    return new RawClient(stub.address(), null);
  }

  /** Requests a claim, and returns its id. */
  String claim(String... lines) {
    return succeeded(request(lines)).string("ClaimId").orElseThrow();
  }

  ClassAd request(String... lines) {
    return send(ad(lines).set("Command", "CA_REQUEST_CLAIM").set("ClaimType", "COD").build());
  }

  /** {@code verb} is ACTIVATE for CA_ACTIVATE_CLAIM, and so on. */
  ClassAd send(String verb, String id, String... lines) {
    return reply(begin(verb, id, lines));
  }

  ClassAd send(ClassAd request) {
    return reply(begin(Command.CA_AUTH_CMD, request));
  }

  /** Sends a command, and leaves its reply unread. */
  Connection begin(String verb, String id, String... lines) {
    String command = "CA_" + (verb.equals("RENEW") ? "RENEW_LEASE_FOR" : verb) + "_CLAIM";
    ClassAd.Builder request = ad("Requirements = true", "VacateType = \"Graceful\"");
    request.setAll(ad(lines).build()).set("Command", command).set("ClaimId", id);
    return begin(Command.CA_AUTH_CMD, request.build());
  }

  Connection begin(Command command, ClassAd request) {
    return connector.send(
        daemon,
        command,
        null,
        Deadline.after(Await.PATIENCE),
        (channel, peer) -> {
          if (request != null) {
            channel.putAd(request);
            channel.endMessage();
          }
        });
  }

  ClassAd activate(String id, ClassAd job) {
    return send("ACTIVATE", id, job.lines().toArray(String[]::new));
  }

  List<ClassAd> query(String... lines) {
    ClassAd.Builder query =
        ad("MyType = \"Query\"", "TargetType = \"Machine\"", "Requirements = true");
    try (Connection connection =
        begin(Command.QUERY_STARTD_ADS, query.setAll(ad(lines).build()).build())) {
      List<ClassAd> ads = new ArrayList<>();
      while (connection.channel().getInt() != 0) {
        ads.add(connection.channel().getAd());
      }
      return ads;
    }
  }

  /** One of the claim's attributes in its slot's ad, such as ClaimState, as an expression. */
  Optional<Expr> published(String id, String attribute) {
    String name = "COD" + ClaimId.parse(id).sequence() + "_" + attribute;
    return query().stream().flatMap(slot -> slot.expr(name).stream()).findFirst();
  }

  ClassAd slotOf(String id) {
    String name = "COD" + ClaimId.parse(id).sequence() + "_ClaimState";
    return query().stream().filter(slot -> slot.has(name)).findFirst().orElseThrow();
  }

  /** Every string in the answer to DC_CONFIG_VAL. A null string reads as an empty one. */
  List<String> setting(String name) {
    try (Connection connection =
        connector.send(
            daemon,
            Command.DC_CONFIG_VAL,
            null,
            Deadline.after(Await.PATIENCE),
            (channel, peer) -> {
              channel.putString(name);
              channel.endMessage();
            })) {
      List<String> answer = new ArrayList<>();
      while (connection.channel().hasMore()) {
        answer.add(connection.channel().getString());
      }
      return answer;
    }
  }

  String state(String id) {
    return published(id, "ClaimState").map(e -> e.toString().replace("\"", "")).orElse("Gone");
  }

  void awaitState(String id, String state) {
    Await.until("the claim to be " + state, () -> state(id).equals(state));
  }

  static ClassAd reply(Connection sent) {
    try (sent) {
      return sent.channel().getAd();
    }
  }

  static ClassAd succeeded(ClassAd reply) {
    assertThat(reply.string("Result")).as("%s", reply).contains("Success");
    return reply;
  }

  static void assertRefused(ClassAd reply, String result, String words) {
    assertThat(reply.string("Result")).contains(result);
    assertThat(reply.string("ErrorString")).contains(words);
  }

  private static ClassAd.Builder ad(String... lines) {
    return ClassAd.ofLines(List.of(lines)).toBuilder();
  }

  @Override
  public void close() {
    connector.close();
  }
}
