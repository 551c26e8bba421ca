package org.condorcod.internal.run;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.run.RunProtocol.Order;
import org.condorcod.internal.text.Log;

/**
 * The orders for a job's watchdog. They are numbered, so that each is carried out once, and in
 * turn. Each is a message. Only where none can be sent is it a flag; see {@code signalling.sh}.
 */
final class SignalQueue {
  /** Asks the watchdog to make a flag for each order. */
  static final String FLAG = "signals";

  private static final Log LOG = Log.of(SignalQueue.class);

  private final JobChannel channel;
  private final StatusLog status;
  private final Queue<Order> waiting = new ConcurrentLinkedQueue<>();
  private long sent;
  private boolean byFlag;

  SignalQueue(JobChannel channel, StatusLog status) {
    this.channel = channel;
    this.status = status;
  }

  /** Any thread may call this. */
  void add(Order order) {
    waiting.add(order);
  }

  /** Sends what it can. Returns whether the last order has just gone. */
  boolean send(Deadline deadline) {
    boolean any = !waiting.isEmpty();
    for (Order order; (order = waiting.peek()) != null; waiting.remove()) {
      byFlag = byFlag || !channel.tell("signal." + sent, order.word());
      if (byFlag) {
        status.update(channel, deadline);
      }
      if (!byFlag || status.ordersDone > sent) {
        sent++;
      } else if (raise(order, deadline)) {
        return false; // It is raised again until the status shows it.
      } else {
        LOG.warn("Cannot send " + order + " to the job, by SSH or by a helper job.");
      }
      byFlag = false;
    }
    return any;
  }

  /** The watchdog looks at these flags only when it finds that of the lease raised. */
  private boolean raise(Order order, Deadline deadline) {
    return (channel.raise(order.word(), deadline) || channel.raise(FLAG, deadline))
        && channel.raise(ProgramLease.FLAG, deadline);
  }
}
