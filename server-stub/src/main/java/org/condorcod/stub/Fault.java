package org.condorcod.stub;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Command;
import org.jspecify.annotations.Nullable;

/**
 * A failure at one phase of a connection, for {@link StubStartd#inject(Fault)}. It applies once, to
 * the next connection that reaches that phase. {@link #on} limits it to one command, and {@link
 * #times} repeats it. Immutable.
 */
public final class Fault {
  /** How far a connection has got. */
  public enum Phase {
    /** It is accepted, and nothing has been read. */
    CONNECT,
    /** The client's first security ad has been read, and not answered. */
    HANDSHAKE,
    /** The request has been read and recorded, and not carried out. */
    REQUEST,
    /** The request has been carried out, and not answered. */
    REPLY
  }

  enum Action {
    CLOSE,
    DROP,
    STALL,
    REFUSE,
    RESTART
  }

  static final int ALWAYS = Integer.MAX_VALUE;

  private static final Set<String> IN_ADS =
      Set.of(
          "CA_REQUEST_CLAIM",
          "CA_ACTIVATE_CLAIM",
          "CA_SUSPEND_CLAIM",
          "CA_RESUME_CLAIM",
          "CA_RENEW_LEASE_FOR_CLAIM",
          "CA_DEACTIVATE_CLAIM",
          "CA_RELEASE_CLAIM");

  final Action action;
  final int times;
  private final Phase phase;
  private final @Nullable String command;

  private Fault(Action action, Phase phase, @Nullable String command, int times) {
    this.action = action;
    this.phase = phase;
    this.command = command;
    this.times = times;
  }

  /** Carries the request out, and keeps the connection open without ever answering. */
  public static Fault dropReply() {
    return new Fault(Action.DROP, Phase.REPLY, null, 1);
  }

  /** Carries the request out, and hangs up without an answer. */
  public static Fault closeBeforeReply() {
    return close(Phase.REPLY);
  }

  /** Hangs up. */
  public static Fault close(Phase phase) {
    return new Fault(Action.CLOSE, phase, null, 1);
  }

  /** Waits until {@link StubStartd#clearFaults()}, and then goes on. */
  public static Fault stall(Phase phase) {
    return new Fault(Action.STALL, phase, null, 1);
  }

  /**
   * Refuses: at CONNECT by resetting the connection, at HANDSHAKE by denying permission, and later
   * by a reply that reports a failure. It hangs up on a command that has no such reply.
   */
  public static Fault refuse(Phase phase) {
    return new Fault(Action.REFUSE, phase, null, 1);
  }

  /** Does {@link StubStartd#restart()}, which ends this connection too. */
  public static Fault restart(Phase phase) {
    return new Fault(Action.RESTART, phase, null, 1);
  }

  /**
   * This fault, for one command only, as HTCondor spells it: {@code CA_RELEASE_CLAIM} or {@code
   * QUERY_STARTD_ADS}. At HANDSHAKE every COD command is still just {@code CA_AUTH_CMD}, and at
   * CONNECT none is known. A name that could never match fails with INVALID_ARGUMENT.
   */
  public Fault on(String command) {
    Set<String> known = new TreeSet<>();
    if (phase != Phase.CONNECT) {
      known.add(Command.QUERY_STARTD_ADS.name());
      known.add(Command.DELEGATE_GSI_CRED_STARTD.name());
      known.add(Command.DC_CONFIG_VAL.name());
      known.add(Command.STARTER_PEEK.name());
      known.add(Command.START_SSHD.name());
      known.addAll(phase == Phase.HANDSHAKE ? Set.of(Command.CA_AUTH_CMD.name()) : IN_ADS);
    }

    if (!known.contains(command)) {
      String next = known.isEmpty() ? "Choose a later phase." : "Choose from " + known + ".";
      throw new CodException(
          Reason.INVALID_ARGUMENT,
          "The command '" + command + "' cannot match at phase " + phase + ". " + next);
    }
    return new Fault(action, phase, command, times);
  }

  /** This fault, for the next {@code count} matching connections; at least one. */
  public Fault times(int count) {
    if (count < 1) {
      throw new CodException(
          Reason.INVALID_ARGUMENT, "A fault must apply at least once, not " + count + " times.");
    }
    return new Fault(action, phase, command, count);
  }

  /** This fault, until {@link StubStartd#clearFaults()}. */
  public Fault always() {
    return times(ALWAYS);
  }

  boolean fits(Phase reached, String name) {
    return phase == reached && (command == null || command.equalsIgnoreCase(name));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Fault that
        && action == that.action
        && phase == that.phase
        && Objects.equals(command, that.command)
        && times == that.times;
  }

  @Override
  public int hashCode() {
    return Objects.hash(action, phase, command, times);
  }

  @Override
  public String toString() {
    return action + " at " + phase + Optional.ofNullable(command).map(c -> " of " + c).orElse("");
  }
}
