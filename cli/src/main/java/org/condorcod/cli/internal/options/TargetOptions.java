package org.condorcod.cli.internal.options;

import java.util.List;
import java.util.Optional;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;

/** The options that select a startd or a pool. */
public final class TargetOptions {
  public static final Option ADDRESS =
      Option.value("address", "ADDRESS", "The startd at this address: '<host:port>', or in full.")
          .fromOriginal();
  public static final Option NAME =
      Option.value("name", "NAME", "The startd on this host, or one slot: slot2@host.")
          .fromOriginal();
  public static final Option POOL =
      Option.value(
              "pool",
              "HOST[:PORT]",
              "The collector to ask. Without -name or -address, the whole pool.")
          .fromOriginal();
  public static final List<Option> ALL = List.of(ADDRESS, NAME, POOL);

  private TargetOptions() {}

  /** The target that the options name, if any of them is given. */
  public static Optional<Target> target(Invocation call) {
    call.refuseTogether(NAME, ADDRESS);
    Target target;
    if (call.has(ADDRESS)) {
      target = Target.address(address(call, call.text(ADDRESS).orElseThrow()));
    } else if (call.has(NAME)) {
      target = Target.name(call.text(NAME).orElseThrow());
    } else if (call.has(POOL)) {
      target = Target.pool();
    } else {
      return Optional.empty();
    }
    return Optional.of(call.has(POOL) ? target.inPool(call.text(POOL).orElseThrow()) : target);
  }

  private static DaemonAddress address(Invocation call, String text) {
    try {
      DaemonAddress address = DaemonAddress.parse(text);
      if (text.indexOf('<') < 0) { // The library takes it, but the original did not.
        throw new CodException(
            Reason.INVALID_ADDRESS, "Put it in angle brackets and quotes: '" + address + "'.");
      }
      return address;
    } catch (CodException e) {
      throw CommandFailure.headed(
          call.name() + ": " + TerminalText.echo(text) + " is not a valid address", e);
    }
  }
}
