package org.condorcod.internal.startd;

import java.time.Duration;
import org.condorcod.internal.concurrent.Deadline;

/**
 * The settings that apply to each call of a client.
 *
 * @param signalJobs whether helper jobs may be run on second claims
 */
public record CallSettings(Duration timeout, Duration grace, boolean signalJobs) {
  public CallSettings withTimeout(Duration other) {
    return new CallSettings(other, grace, signalJobs);
  }

  /** The deadline of a call that starts now. */
  public Deadline deadline() {
    return Deadline.after(timeout);
  }

  /** The time between TERM and KILL, which must leave time to see the KILL work. */
  public Duration graceWithin(Deadline deadline) {
    return deadline.half().atMost(grace).remaining();
  }
}
