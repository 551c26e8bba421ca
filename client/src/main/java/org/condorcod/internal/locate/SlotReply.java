package org.condorcod.internal.locate;

import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Failures;

/** The reply to a {@link SlotQuery} that has been sent. Reading it closes the connection. */
record SlotReply(Connector connector, DaemonAddress daemon, Connection connection) {
  /** Waits for the reply to begin, and closes the connection if it does not. */
  void awaitStart(Deadline deadline) {
    try {
      if (!connection.channel().awaitInput(deadline.remaining())) {
        throw new CodException(
            Reason.TIMEOUT, "The collector " + Failures.name(daemon) + " stayed silent.");
      }
    } catch (CodException e) {
      connection.close();
      throw e;
    }
  }

  void readAll(Deadline deadline, ReplyBudget budget, Consumer<ClassAd> consumer) {
    try (connection) {
      Channel channel = connection.channel();
      channel.deadline(deadline);
      while (channel.getInt() != 0) {
        budget.countAd();
        consumer.accept(channel.getAd());
      }
      channel.finishMessage();
    } catch (CodException e) {
      throw explain(connector, daemon, e, deadline);
    }
  }

  /** A query changes nothing, so it is safe to repeat unless the daemon died of it. */
  static CodException explain(
      Connector connector, DaemonAddress daemon, CodException failure, Deadline deadline) {
    return failure.reason() == Reason.CONNECTION_LOST
        ? connector.explainLostReply(daemon, Command.QUERY_STARTD_ADS, failure, deadline)
        : failure;
  }
}
