package org.condorcod.stub;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.wire.Channel;

/** Applies the injected faults to one connection. */
record FaultGate(Machine machine, SocketChannel socket, Channel channel) {
  private static final Duration LONGEST_STALL = Duration.ofMinutes(10);

  /**
   * Applies the next fault for this phase, if there is one. Returns false for a refusal.
   *
   * @throws CancellationException if the fault ends the connection
   */
  boolean passes(Fault.Phase phase, String command) throws InterruptedException {
    Faults.Match fault = machine.faults.take(phase, command).orElse(null);
    boolean staysOpen =
        fault == null
            || switch (fault.action()) {
              case REFUSE -> true;
              case CLOSE -> false;
              case STALL -> fault.cleared().await(LONGEST_STALL.toMillis(), MILLISECONDS);
              case DROP -> {
                channel.deadline(Deadline.never());
                channel.awaitInput(LONGEST_STALL); // until the client hangs up
                yield false;
              }
              case RESTART -> {
                machine.restart();
                yield false;
              }
            };
    if (!staysOpen || !socket.isOpen()) {
      throw new CancellationException("a fault at " + phase);
    }
    channel.deadline(Deadline.after(machine.timeout));
    return fault == null || fault.action() != Fault.Action.REFUSE;
  }
}
