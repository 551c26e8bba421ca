package org.condorcod.internal.locate;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.text.Log;

/** The collectors of one pool, asked in turn until one answers. */
public final class Collectors {
  private static final Log LOG = Log.of(Collectors.class);

  /** How long a collector may stay silent while there is another to try. */
  private static final Duration SILENCE_LIMIT = Duration.ofSeconds(3);

  private final Connector connector;
  private final List<DaemonAddress> addresses;

  Collectors(Connector connector, List<DaemonAddress> addresses) {
    this.connector = connector;
    this.addresses = addresses;
  }

  /** Whether no pool is configured or named. */
  public boolean isEmpty() {
    return addresses.isEmpty();
  }

  /** The ads of the first collector that answers, except those with an unreadable address. */
  public List<ClassAd> ask(SlotQuery query, Deadline deadline) {
    List<ClassAd> slots = new ArrayList<>();
    ReplyBudget budget = new ReplyBudget();
    int skipped =
        read(
            query,
            deadline,
            budget,
            slot -> {
              budget.countContent(slot);
              slots.add(slot);
            });
    // Skipped ads must not make a reply that was cut at its limit look complete.
    if (skipped > 0 && slots.size() + skipped == query.limit()) {
      slots.clear();
      stream(
          query.first(0),
          deadline,
          slot -> {
            if (slots.size() < query.limit()) {
              slots.add(slot);
            }
          });
    }
    return slots;
  }

  /**
   * Passes on each such ad as it comes. Once a collector has begun to answer, no other is tried.
   */
  public void stream(SlotQuery query, Deadline deadline, Consumer<ClassAd> consumer) {
    ReplyBudget budget = new ReplyBudget();
    read(
        query,
        deadline,
        budget,
        slot -> {
          // Callers keep the claims in an ad, but little else.
          if (slot.has("CODClaims")) {
            budget.countContent(slot);
          }
          consumer.accept(slot);
        });
  }

  /** Returns the number of ads that were skipped. */
  private int read(
      SlotQuery query, Deadline deadline, ReplyBudget budget, Consumer<ClassAd> consumer) {
    AddressFilter filter = new AddressFilter(budget, consumer);
    firstToAnswer(query, deadline)
        .readAll(deadline, budget, query.asksForAddress() ? filter : consumer);
    return filter.skipped();
  }

  private SlotReply firstToAnswer(SlotQuery query, Deadline deadline) {
    if (addresses.isEmpty()) {
      throw new CodException(
          Reason.DAEMON_NOT_FOUND,
          "No pool is configured. Name its collector, or set COLLECTOR_HOST.");
    }
    StringBuilder failures = new StringBuilder();
    for (int i = 0; ; i++) {
      int left = addresses.size() - i;
      Deadline turn =
          left == 1
              ? deadline
              : deadline.atMost(SILENCE_LIMIT).atMost(deadline.remaining().dividedBy(left));
      try {
        return answering(addresses.get(i), query, turn);
      } catch (CodException e) {
        // A query that may have killed one collector is not sent to the next.
        if (e.reason() == Reason.CANCELLED || e.reason() == Reason.OUTCOME_UNKNOWN) {
          throw e;
        }
        LOG.debug(e::getMessage);
        failures.append("\n  ").append(e.getMessage());
        if (left == 1) {
          throw new CodException(e.reason(), "No collector of the pool answered:" + failures, e);
        }
      }
    }
  }

  private SlotReply answering(DaemonAddress collector, SlotQuery query, Deadline turn) {
    SlotReply reply = query.send(connector, collector, null, turn);
    reply.awaitStart(turn);
    return reply;
  }
}
