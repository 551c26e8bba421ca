package org.condorcod.cli.internal.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.condorcod.Claim;
import org.condorcod.ClaimKind;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.PrivateFile;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.jspecify.annotations.Nullable;

/** Runs one of the original tool's commands on a claim, and prints the result. */
final class ClaimCommandRunner {
  static final Option FORCE =
      Option.flag("force", "Act even on a batch claim whose job is running.");
  static final Option FAST =
      Option.flag("fast", "Kill the job at once, with no TERM first.").fromOriginal();

  /** The command itself. It returns the startd's reply, or nothing if there was nothing to do. */
  interface Action {
    Optional<ClassAd> on(Claim claim);
  }

  private ClaimCommandRunner() {}

  /** The options that every such subcommand takes, after its own. */
  static Syntax withCommonOptions(Syntax syntax) {
    return syntax
        .with(IdOptions.ALL)
        .with(TargetOptions.ADDRESS, TargetOptions.NAME)
        .with(TargetOptions.POOL.withHelp("The collector to ask, if the startd must be looked up."))
        .with(LegacyOutput.CLASSAD)
        .with(ClientOptions.BASIC);
  }

  static Vacate vacate(Invocation call) {
    return call.has(FAST) ? Vacate.FAST : Vacate.GRACEFUL;
  }

  /** The command on many claims at once. */
  interface BulkAction {
    List<ClaimResult> on(CodClient cod, List<Claim> claims);
  }

  /** Does the action for each id. */
  static int run(Invocation call, LegacyCommand command, List<ClaimId> ids, Action action) {
    return run(call, command, ids, action, (cod, claims) -> cod.forEach(claims, action::on));
  }

  /** The same, where the library has a call for many claims. */
  static int run(
      Invocation call,
      LegacyCommand command,
      List<ClaimId> ids,
      Action one,
      BiFunction<CodClient, List<Claim>, List<Outcome>> many) {
    return ids.size() == 1
        ? runOne(call, command, ids.get(0), one)
        : runMany(call, ids, (cod, claims) -> ClaimResult.of(many.apply(cod, claims), command));
  }

  static int runMany(Invocation call, List<ClaimId> ids, BulkAction action) {
    if (call.has(LegacyOutput.CLASSAD)) {
      throw CommandFailure.usage(
          LegacyOutput.CLASSAD
              + " takes the reply for one claim, but "
              + ids.size()
              + " ids were given");
    }
    try (CodClient cod = IdOptions.client(call)) {
      List<Claim> claims = IdOptions.claims(call, cod, ids);
      if (call.has(FORCE)) {
        claims.forEach(Claim::evenIfBatchJobRuns);
      }
      return ClaimResult.print(call, action.on(cod, claims));
    }
  }

  static int runOne(Invocation call, LegacyCommand command, ClaimId id, Action action) {
    try (PrivateFile file = call.privateFile(LegacyOutput.CLASSAD);
        CodClient cod = IdOptions.client(call)) {
      Claim claim = IdOptions.claim(call, cod, id);
      Optional<ClassAd> reply;
      try {
        reply = action.on(call.has(FORCE) ? claim.evenIfBatchJobRuns() : claim);
      } catch (CodException e) {
        boolean isBatch =
            e.reason() == Reason.BATCH_CLAIM
                || (e.reason() == Reason.WRONG_STATE && claim.kind() == ClaimKind.BATCH);
        throw isBatch ? BatchClaimHint.after(e, cod, claim) : CommandFailure.of(e);
      }
      // The command has queried the claim, so the handle knows its kind even if it is gone now.
      ClaimKind kind = reply.isPresent() ? claim.kind() : null;
      if (file != null && reply.isPresent()) {
        file.commit(LegacyOutput.text(List.of(reply.get())));
      }
      // As in the original, the line has the id's own address unless the user named the startd.
      DaemonAddress startd =
          IdOptions.namesStartd(call) && reply.isPresent() ? claim.startd() : id.address();
      if (call.json()) {
        call.out().print(json(command, id, startd, kind, reply).toString());
      } else if (reply.isPresent()) {
        call.out().print(resultLines(call, command, startd, reply.get()));
      } else {
        call.out().print("The claim is gone already: " + id);
      }
      if (kind == ClaimKind.BATCH) {
        call.err().remark(BatchClaimHint.lines(cod, claim));
      } else if (id.session().isPresent() && reply.isPresent()) {
        call.err().remark("Note: this id carries a security session, and is of a COD claim.");
      }
    }
    return 0;
  }

  private static List<String> resultLines(
      Invocation call, LegacyCommand command, DaemonAddress startd, ClassAd reply) {
    List<String> lines = new ArrayList<>(List.of(LegacyOutput.sent(command, startd)));
    Optional<String> lastState = reply.string("LastClaimState");
    if (call.has(LegacyOutput.CLASSAD)) {
      lines.add(LegacyOutput.written(call));
    } else if (command == LegacyCommand.RELEASE && lastState.isPresent()) {
      lines.add("State of claim when it was released: \"" + lastState.get() + '"');
    }
    return lines;
  }

  private static JsonObject json(
      LegacyCommand command,
      ClaimId id,
      DaemonAddress startd,
      @Nullable ClaimKind kind,
      Optional<ClassAd> reply) {
    JsonObject json = JsonObject.ok(true).put("id", id).put("startd", startd).put("kind", kind);
    if (command == LegacyCommand.RELEASE) {
      json.put("existed", reply.isPresent());
      json.put("lastState", reply.isPresent() ? reply.get().string("LastClaimState") : null);
    }
    return json;
  }
}
