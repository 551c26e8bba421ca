package org.condorcod.internal.locate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.wire.Command;
import org.jspecify.annotations.Nullable;

/**
 * A request for slot ads, which a startd and a collector answer alike (condor_query.cpp).
 *
 * @param projection evaluates to the wanted attributes' names; the empty string asks for all
 * @param limit the most ads to send, or 0 for no limit
 */
public record SlotQuery(Expr constraint, Expr projection, int limit) {
  private static final String SCOPE = "TARGET.";

  /** The named attributes, with spaces between, of each slot that meets the constraint. */
  public static SlotQuery of(Expr constraint, String attributes) {
    return new SlotQuery(constraint, Expr.of(attributes), 0);
  }

  /** This query, for no more than that many slots. */
  public SlotQuery first(int count) {
    return new SlotQuery(constraint, projection, count);
  }

  /** All that the daemon answers. */
  public List<ClassAd> ask(
      Connector connector, DaemonAddress daemon, @Nullable ClaimId session, Deadline deadline) {
    List<ClassAd> slots = new ArrayList<>();
    ReplyBudget budget = new ReplyBudget();
    send(connector, daemon, session, deadline)
        .readAll(
            deadline,
            budget,
            slot -> {
              budget.countContent(slot);
              slots.add(slot);
            });
    return slots;
  }

  /** Passes on each ad as it comes. */
  public void stream(
      Connector connector,
      DaemonAddress daemon,
      @Nullable ClaimId session,
      Deadline deadline,
      Consumer<ClassAd> consumer) {
    send(connector, daemon, session, deadline).readAll(deadline, new ReplyBudget(), consumer);
  }

  SlotReply send(
      Connector connector, DaemonAddress daemon, @Nullable ClaimId session, Deadline deadline) {
    ClassAd ad = toAd();
    try {
      Connection connection =
          connector.send(
              daemon,
              Command.QUERY_STARTD_ADS,
              session,
              deadline,
              (channel, peer) -> {
                channel.putAd(ad);
                channel.endMessage();
              });
      return new SlotReply(connector, daemon, connection);
    } catch (CodException e) {
      throw e.reason() == Reason.OUTCOME_UNKNOWN && e.getCause() instanceof CodException cause
          ? SlotReply.explain(connector, daemon, cause, deadline)
          : e;
    }
  }

  /** Whether the projection includes {@code MyAddress}. */
  boolean asksForAddress() {
    return projection.equals(Expr.of("")) || projection.toString().contains("MyAddress");
  }

  /**
   * A request's requirements call the slot {@code TARGET}. A collector evaluates a constraint
   * within the slot's ad, where that scope is undefined; bare names suit it and a startd alike.
   */
  static Expr unscoped(Expr constraint) {
    String text = constraint.toString();
    StringBuilder bare = new StringBuilder();
    boolean inString = false;
    char previous = ' ';
    for (int i = 0; i < text.length(); previous = text.charAt(i++)) {
      boolean startsName = !Character.isLetterOrDigit(previous) && "_.'".indexOf(previous) < 0;
      if (!inString && startsName && text.regionMatches(true, i, SCOPE, 0, SCOPE.length())) {
        i += SCOPE.length() - 1;
      } else {
        inString ^= text.charAt(i) == '"' && previous != '\\';
        bare.append(text.charAt(i));
      }
    }
    return bare.length() == text.length() ? constraint : Expr.parse(bare.toString());
  }

  private ClassAd toAd() {
    ClassAd.Builder ad =
        ClassAd.builder()
            .set("MyType", "Query")
            .set("TargetType", "Machine")
            .set("Requirements", unscoped(constraint))
            .set("Projection", projection);
    if (limit > 0) {
      ad.set("LimitResults", limit);
    }
    return ad.build();
  }
}
