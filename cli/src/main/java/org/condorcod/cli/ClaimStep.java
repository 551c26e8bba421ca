package org.condorcod.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.Claim;
import org.condorcod.ClaimKind;
import org.condorcod.CodClient;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.jspecify.annotations.Nullable;

/**
 * The course that each of the original's commands on a claim takes, from options to result lines.
 */
final class ClaimStep {
  static final Option FORCE =
      Option.flag("force", "Go on even if the id is of a batch claim, and its job is running.");
  static final Option FAST =
      Option.flag("fast", "Kill the job at once, with no TERM first.").fromOriginal();

  /** The command itself. It returns the startd's reply, or nothing if there was nothing to do. */
  interface Action {
    Optional<ClassAd> on(Claim claim);
  }

  private ClaimStep() {}

  /** The options that every such subcommand takes, after its own. */
  static Syntax withCommonOptions(Syntax syntax) {
    return syntax
        .with(IdOptions.ALL)
        .with(TargetOptions.ADDRESS, TargetOptions.NAME)
        .with(TargetOptions.POOL.withHelp("The collector to ask, if the startd must be looked up."))
        .with(Replies.CLASSAD)
        .with(ClientOptions.BASIC);
  }

  static Vacate vacate(Call call) {
    return call.has(FAST) ? Vacate.FAST : Vacate.GRACEFUL;
  }

  static int run(Call call, Verb verb, ClaimId id, Action action) {
    try (PrivateFile file = PrivateFile.prepare(call, Replies.CLASSAD);
        CodClient cod = IdOptions.client(call)) {
      Claim claim = IdOptions.claim(call, cod, id);
      Optional<ClassAd> reply;
      try {
        reply = action.on(call.has(FORCE) ? claim.evenIfBatchJobRuns() : claim);
      } catch (CodException e) {
        boolean isBatch =
            e.reason() == Reason.BATCH_CLAIM
                || (e.reason() == Reason.WRONG_STATE && claim.kind() == ClaimKind.BATCH);
        throw isBatch ? BatchNotice.after(e, cod, claim) : Failure.of(e);
      }
      // The command has looked at the claim, so the handle knows its kind even if it is gone now.
      ClaimKind kind = reply.isPresent() ? claim.kind() : null;
      if (file != null && reply.isPresent()) {
        file.commit(Replies.text(List.of(reply.get())));
      }
      // As in the original, the line has the id's own address unless the user named the startd.
      DaemonAddress startd =
          IdOptions.namesStartd(call) && reply.isPresent() ? claim.startd() : id.address();
      if (call.json()) {
        call.out().print(json(verb, id, startd, kind, reply).toString());
      } else if (reply.isPresent()) {
        call.out().print(resultLines(call, verb, startd, reply.get()));
      } else {
        call.out().print("The claim is gone already: " + id);
      }
      if (kind == ClaimKind.BATCH) {
        call.err().remark(BatchNotice.lines(cod, claim));
      } else if (id.session().isPresent() && reply.isPresent()) {
        call.err().remark("Note: this id carries a security session, and is of a COD claim.");
      }
    }
    return 0;
  }

  private static List<String> resultLines(
      Call call, Verb verb, DaemonAddress startd, ClassAd reply) {
    List<String> lines = new ArrayList<>(List.of(Replies.sent(verb, startd)));
    Optional<String> lastState = reply.string("LastClaimState");
    if (call.has(Replies.CLASSAD)) {
      lines.add(Replies.written(call));
    } else if (verb == Verb.RELEASE && lastState.isPresent()) {
      lines.add("State of claim when it was released: \"" + lastState.get() + '"');
    }
    return lines;
  }

  private static Json json(
      Verb verb,
      ClaimId id,
      DaemonAddress startd,
      @Nullable ClaimKind kind,
      Optional<ClassAd> reply) {
    Json json = Json.ok(true).put("id", id).put("startd", startd).put("kind", kind);
    if (verb == Verb.RELEASE) {
      json.put("existed", reply.isPresent());
      json.put("lastState", reply.isPresent() ? reply.get().string("LastClaimState") : null);
    }
    return json;
  }
}
