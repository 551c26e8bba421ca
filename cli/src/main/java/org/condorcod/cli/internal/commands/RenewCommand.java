package org.condorcod.cli.internal.commands;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.condorcod.Claim;
import org.condorcod.CodClient;
import org.condorcod.LeaseListener;
import org.condorcod.Outcome;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;

/** {@code renew}: once, or until stopped. */
public final class RenewCommand implements Subcommand {
  private static final Option KEEP_ALIVE =
      Option.value(
          "keep-alive",
          "LEASE",
          "Keep renewing a lease of this length, until interrupted or the claim is gone.");

  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax("-id ID [OPTIONS]", "The lease keeps the length that it was requested with.");
    return ClaimCommandRunner.withCommonOptions(syntax)
        .with(KEEP_ALIVE, LegacyOutput.PROXY)
        .example("condor_cod renew --id-file claim.id")
        .example("condor_cod renew --id-file claim.id --keep-alive 10m &");
  }

  @Override
  public int run(Invocation call) {
    call.refuseTogether(KEEP_ALIVE, LegacyOutput.CLASSAD);
    Optional<Duration> lease = call.duration(KEEP_ALIVE);
    List<ClaimId> ids = IdOptions.ids(call);
    if (lease.isEmpty()) {
      return ClaimCommandRunner.run(
          call, LegacyCommand.RENEW, ids, claim -> Optional.of(claim.renew()), CodClient::renewAll);
    }
    return ids.size() == 1
        ? keepOneAlive(call, ids.get(0), lease.get())
        : ClaimCommandRunner.runMany(
            call,
            ids,
            (cod, claims) ->
                ClaimResult.of(keepAllAlive(call, cod, claims, lease.get()), LegacyCommand.RENEW));
  }

  private static int keepOneAlive(Invocation call, ClaimId id, Duration lease) {
    try (CodClient cod = IdOptions.client(call)) {
      var watcher = new Watcher(call.err(), "", new CompletableFuture<>());
      Claim claim = IdOptions.claim(call, cod, id);
      claim.renew(); // so that a wrong address or credential fails now, not after a whole lease
      claim.keepAlive(lease, watcher);
      call.err().remark("Renewing " + id + " until interrupted.");
      if (completesBeforeInterrupt(watcher.end())) {
        throw watcher.end().join();
      }
    } catch (CodException e) {
      if (e.reason() != Reason.CANCELLED || !call.signals().stopRequested()) {
        throw e;
      }
    }
    if (call.json()) {
      call.out().print(JsonObject.ok(true).put("id", id).toString());
    }
    return 0;
  }

  /** A claim that is lost does not stop the renewal of the others. */
  private static List<Outcome> keepAllAlive(
      Invocation call, CodClient cod, List<Claim> claims, Duration lease) {
    List<Outcome> first = cod.renewAll(claims);
    List<CompletableFuture<CodException>> ends = new ArrayList<>();
    for (int i = 0; i < claims.size(); i++) {
      Claim claim = claims.get(i);
      var watcher = new Watcher(call.err(), claim.id() + ": ", new CompletableFuture<>());
      first
          .get(i)
          .failure()
          .ifPresentOrElse(
              failure -> watcher.gone(claim.id(), failure), () -> claim.keepAlive(lease, watcher));
      ends.add(watcher.end());
    }
    long renewing = ends.stream().filter(end -> !end.isDone()).count();
    call.err()
        .remark("Renewing " + renewing + " of " + claims.size() + " claims until interrupted.");
    completesBeforeInterrupt(CompletableFuture.allOf(ends.toArray(CompletableFuture<?>[]::new)));
    return IntStream.range(0, claims.size())
        .mapToObj(i -> ends.get(i).thenApply(first.get(i)::withFailure).getNow(first.get(i)))
        .toList();
  }

  /** An interrupt is the normal end. The claims then stay for the rest of their leases. */
  private static boolean completesBeforeInterrupt(Future<?> end) {
    try {
      end.get();
      return true;
    } catch (InterruptedException stopped) {
      return false;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Reports on one claim's renewals.
   *
   * @param which names the claim if there are several, and is empty otherwise
   */
  private record Watcher(Output err, String which, CompletableFuture<CodException> end)
      implements LeaseListener {
    @Override
    public void unreachable(ClaimId id, CodException cause) {
      warn("renewal failed, and will be tried again: ", cause);
    }

    @Override
    public void recovered(ClaimId id) {
      err.remark(which + "The lease has been renewed again.");
    }

    @Override
    public void gone(ClaimId id, CodException cause) {
      if (!which.isEmpty()) {
        warn("no longer renewed: ", cause);
      }
      end.complete(cause);
    }

    private void warn(String what, CodException cause) {
      err.remark(CommandFailure.explain("WARNING: " + which + what, cause));
    }
  }
}
