package org.condorcod.cli.internal.commands;

import static org.condorcod.cli.internal.options.RequestOptions.AT_LEAST;
import static org.condorcod.cli.internal.options.RequestOptions.COUNT;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Target;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.PrivateFile;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.cli.internal.options.RequestOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.jspecify.annotations.Nullable;

/** {@code request}: either the caller gets the id, or the claim is released. */
public final class RequestCommand implements Subcommand {
  private static final Option QUIET = Option.flag("quiet", "Print the id alone.");
  private static final Option ID_FILE =
      IdOptions.ID_FILE.withHelp(
          "Write the id to this file, with mode 0600, and do not print its key.");

  /** After a signal, how long to wait for a grant that is on its way, in order to release it. */
  private static final Duration LAST_REPLY = Duration.ofSeconds(2);

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[OPTIONS]",
            "With no target it uses this machine's startd, or else the configured pool. The claim lasts until it is released, or its lease runs out; see activate --lease for its job. If the id cannot be delivered, the claim is released.")
        .with(TargetOptions.ALL)
        .with(RequestOptions.CHOICE)
        .with(RequestOptions.LEASE, COUNT, AT_LEAST)
        .with(ID_FILE, LegacyOutput.CLASSAD, QUIET, LegacyOutput.PROXY)
        .with(ClientOptions.BASIC)
        .example("condor_cod request --lease 10m --id-file claim.id")
        .example("export CONDOR_COD_ID=\"$(condor_cod request --quiet -requirements 'Cpus >= 1')\"")
        .example("condor_cod request --count 4 --at-least 2 --json");
  }

  @Override
  public int run(Invocation call) {
    call.refuseTogether(QUIET, Option.JSON);
    call.refuseWithout(COUNT, AT_LEAST);
    if (IdOptions.readsStdin(call)) {
      throw CommandFailure.usage(
          ID_FILE + " takes a file here. " + QUIET + " prints the id on stdout");
    }
    Target target = TargetOptions.target(call).orElse(RequestOptions.defaultTarget(call));
    ClaimRequest request = RequestOptions.request(call, target);
    if (call.has(RequestOptions.REQUIREMENTS)) {
      // True of every slot. The original added it, and the startd quotes it in a refusal.
      request = request.requiring(Expr.parse("TARGET.HasJICLocalConfig == true"));
    }
    call.signals().delayInterrupt(LAST_REPLY);
    try (PrivateFile adFile = call.privateFile(LegacyOutput.CLASSAD);
        PrivateFile idFile = call.privateFile(ID_FILE);
        CodClient cod = ClientOptions.builder(call).build()) {
      List<Claim> claims = claim(call, cod, request);
      var overwritten = new OverwrittenIds();
      overwritten.note(idFile, call, ID_FILE);
      overwritten.note(adFile, call, LegacyOutput.CLASSAD);
      try {
        deliver(call, claims, adFile, idFile);
      } catch (CodException undelivered) {
        call.signals().stopRequested();
        retract(adFile);
        retract(idFile);
        throw rollBack(cod, claims, undelivered);
      } finally {
        if (isCommitted(idFile) || isCommitted(adFile)) {
          overwritten.warn(call, cod, claims);
        }
      }
    }
    return 0;
  }

  private static List<Claim> claim(Invocation call, CodClient cod, ClaimRequest request) {
    if (call.has(COUNT)) {
      try (var progress = call.progress(call.has(QUIET))) {
        return cod.request(request, RequestOptions.spread(call, progress));
      }
    }
    try {
      return List.of(cod.request(request));
    } catch (CodException e) {
      if (e.reason() != Reason.DAEMON_NOT_FOUND || call.has(TargetOptions.ADDRESS)) {
        throw e;
      }
      String startd =
          call.text(TargetOptions.NAME).map(name -> "startd " + name).orElse("local startd");
      throw CommandFailure.headed("ERROR: Can't find address for " + startd, e);
    }
  }

  private static void deliver(
      Invocation call,
      List<Claim> claims,
      @Nullable PrivateFile adFile,
      @Nullable PrivateFile idFile) {
    if (call.signals().stopRequested()) {
      throw new CodException(Reason.CANCELLED, "The request was interrupted.");
    }
    List<String> ids = new ArrayList<>();
    List<ClassAd> grants = new ArrayList<>();
    for (Claim claim : claims) {
      ids.add(claim.id().reveal());
      if (adFile != null) {
        grants.add(claim.grant().orElseThrow());
      }
    }
    if (adFile != null) {
      adFile.commit(LegacyOutput.text(grants));
    }
    if (idFile != null) {
      idFile.commit(String.join("\n", ids) + "\n");
    }
    if (call.json()) {
      call.out().print(json(call, claims).toString());
    } else if (call.has(QUIET)) {
      call.out().print(idFile == null ? ids : List.of());
    } else {
      printResultLines(call, claims);
    }
  }

  /** Releases claims whose ids nobody will see, and adds the result to the failure. */
  private static CodException rollBack(CodClient cod, List<Claim> claims, CodException why) {
    List<String> left = new ArrayList<>();
    for (Outcome outcome : cod.releaseAll(claims, Vacate.GRACEFUL)) {
      if (outcome.failure().isPresent()) {
        left.add(outcome.id().toString());
      }
    }
    String released =
        claims.size() == 1 ? " The claim has been released." : " The claims have been released.";
    String result = left.isEmpty() ? released : " Releasing what was claimed failed too.";
    return new CodException(why.reason(), why.getMessage() + result, why).withClaimsLeft(left);
  }

  private static void printResultLines(Invocation call, List<Claim> claims) {
    List<String> lines = new ArrayList<>();
    for (Claim claim : claims) {
      lines.add(LegacyOutput.sent(LegacyCommand.REQUEST, claim.startd()));
      if (call.has(LegacyOutput.CLASSAD)) {
        lines.add(LegacyOutput.written(call));
      }
      if (call.has(ID_FILE)) {
        lines.add("ID written to " + call.text(ID_FILE).orElseThrow());
      }
      lines.add("ID of new claim is: \"" + shownId(call, claim) + '"');
    }
    if (call.has(COUNT) || call.err().isTerminal()) {
      // Not among the result lines, which scripts count.
      call.err()
          .remark(
              claims.stream().map(claim -> "Claimed " + slotOf(claim).orElse("a slot")).toList());
    }
    if (call.has(LegacyOutput.CLASSAD) || call.has(ID_FILE) || call.has(COUNT)) {
      call.out().print(lines);
    } else {
      call.err()
          .remark(
              List.of(lines.get(0), "WARNING: You did not specify -classad, printing to STDOUT"));
      call.out().print(claims.get(0).grant().orElseThrow().lines());
      call.err().remark(lines.get(1));
    }
  }

  private static JsonObject json(Invocation call, List<Claim> claims) {
    if (!call.has(COUNT)) {
      return describe(JsonObject.ok(true), call, claims.get(0));
    }
    List<JsonObject> each = new ArrayList<>();
    for (Claim claim : claims) {
      each.add(describe(new JsonObject(), call, claim));
    }
    return JsonObject.ok(true).put("claims", each);
  }

  private static JsonObject describe(JsonObject json, Invocation call, Claim claim) {
    return json.put("id", shownId(call, claim))
        .put("startd", claim.startd())
        .put("slot", slotOf(claim));
  }

  private static Optional<String> slotOf(Claim claim) {
    return claim.grant().orElseThrow().string("Name");
  }

  private static String shownId(Invocation call, Claim claim) {
    return call.has(ID_FILE) ? claim.id().toString() : claim.id().reveal();
  }

  private static void retract(@Nullable PrivateFile file) {
    if (file != null) {
      file.retract();
    }
  }

  private static boolean isCommitted(@Nullable PrivateFile file) {
    return file != null && file.isCommitted();
  }
}
