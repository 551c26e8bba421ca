package org.condorcod.internal.startd;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.locate.SlotQuery;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.jspecify.annotations.Nullable;

/**
 * Single exchanges with one startd. A command whose reply is lost fails with {@code
 * OUTCOME_UNKNOWN}, and has the loss as its cause; the caller decides what to do about it.
 *
 * @param session the id whose session authenticates us, in place of our own credentials
 */
public record StartdClient(Connector connector, DaemonAddress address, @Nullable ClaimId session) {
  private static final Log LOG = Log.of(StartdClient.class);

  public List<ClassAd> slots(SlotQuery query, Deadline deadline) {
    List<ClassAd> slots = new ArrayList<>();
    stream(query, deadline, slots::add);
    return slots;
  }

  public void stream(SlotQuery query, Deadline deadline, Consumer<ClassAd> consumer) {
    try {
      query.stream(connector, address, session, deadline, consumer);
    } catch (CodException e) {
      throw here(e);
    }
  }

  /**
   * The user that the startd authenticates us as, as {@code name@domain}. Empty under a claim's
   * session.
   */
  public String user(Deadline deadline) {
    try {
      return session != null
          ? ""
          : connector.identify(address, Command.CA_AUTH_CMD, deadline).user();
    } catch (CodException e) {
      throw here(e);
    }
  }

  /** A setting of the startd's configuration, if it is defined and we may see it. */
  public Optional<String> setting(String name, Deadline deadline) {
    Supplier<Optional<String>> query =
        () -> {
          try (Connection connection =
              ask(Command.DC_CONFIG_VAL, c -> c.putString(name), deadline)) {
            String value = connection.channel().getString().strip();
            connection.channel().finishMessage();
            return Optional.of(value).filter(text -> !text.isEmpty());
          }
        };
    try {
      return withOneRetry(query);
    } catch (CodException e) {
      if (e.reason() == Reason.NOT_AUTHORIZED) {
        return Optional.empty();
      }
      throw here(e);
    }
  }

  /** How many processes the startd has started, by its statistics. */
  public long processCount(Deadline deadline) {
    String counter = "DCCreate_ProcessTot";
    ClassAd query =
        ClassAd.builder()
            .set("MyType", "Query")
            .set("TargetType", "Machine")
            .set("Requirements", Expr.parse("SlotID == 1"))
            .set("Projection", counter)
            .set("STATISTICS_TO_PUBLISH", "DC:2")
            .build();
    return withOneRetry(
        () -> {
          try (Connection connection =
              ask(Command.QUERY_STARTD_ADS, c -> c.putAd(query), deadline)) {
            long count = 0;
            while (connection.channel().getInt() != 0) {
              count = Math.max(count, connection.channel().getAd().integer(counter).orElse(0));
            }
            return count;
          }
        });
  }

  /** Sends a request that changes nothing, and so has no outcome to be in doubt about. */
  public static Connection harmless(Supplier<Connection> request) {
    try {
      return request.get();
    } catch (CodException e) {
      throw e.reason() == Reason.OUTCOME_UNKNOWN && e.getCause() instanceof CodException cause
          ? cause
          : e;
    }
  }

  /** Runs a query, and runs it once more after a hang-up. */
  static <T> T withOneRetry(Supplier<T> query) {
    try {
      return query.get();
    } catch (CodException e) {
      if (e.reason() != Reason.CONNECTION_LOST) {
        throw e;
      }
      return query.get();
    }
  }

  private Connection ask(Command command, Consumer<Channel> request, Deadline deadline) {
    return harmless(
        () ->
            connector.send(
                address,
                command,
                session,
                deadline,
                (channel, peer) -> {
                  request.accept(channel);
                  channel.endMessage();
                }));
  }

  /** Sends the command, and returns the reply if that says Success. */
  public ClassAd call(ClassAd command, Deadline deadline) {
    try (Pending pending = send(command, deadline)) {
      return pending.reply();
    }
  }

  public Pending send(ClassAd command, Deadline deadline) {
    String name = command.string("Command").orElse("");
    LOG.debug(() -> "Sending " + name + " to " + address);
    try {
      return new Pending(
          name,
          connector.send(
              address,
              Command.CA_AUTH_CMD,
              session,
              deadline,
              (channel, peer) -> {
                channel.putAd(command);
                channel.endMessage();
              }));
    } catch (CodException e) {
      throw here(e);
    }
  }

  public CodException here(CodException failure) {
    return failure.withStartd(address.toString());
  }

  public CodException failure(Reason reason, String message) {
    return here(new CodException(reason, message));
  }

  /** A command that has been sent. Hanging up on a deactivate or release ends the claim. */
  public final class Pending implements AutoCloseable {
    private final String name;
    private final Connection connection;

    private Pending(String name, Connection connection) {
      this.name = name;
      this.connection = connection;
    }

    public boolean answeredWithin(Duration time) {
      try {
        return connection.channel().awaitInput(time);
      } catch (CodException e) {
        throw lost(e);
      }
    }

    public ClassAd reply() {
      ClassAd reply;
      try {
        reply = connection.channel().getAd();
        connection.channel().finishMessage();
      } catch (CodException e) {
        throw lost(e);
      }
      String result = reply.string("Result").orElse("");
      LOG.debug(() -> name + ": " + result + " " + reply.string("ErrorString").orElse(""));
      if (!result.equals("Success")) {
        throw here(RefusalMapper.explain(name, reply));
      }
      return reply;
    }

    private CodException lost(CodException cause) {
      return here(new CodException(Reason.OUTCOME_UNKNOWN, cause.getMessage(), cause));
    }

    @Override
    public void close() {
      connection.close();
    }
  }
}
