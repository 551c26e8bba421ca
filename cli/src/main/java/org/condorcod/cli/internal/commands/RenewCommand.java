package org.condorcod.cli.internal.commands;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.condorcod.Claim;
import org.condorcod.CodClient;
import org.condorcod.LeaseListener;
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
          "Go on renewing a lease of this length, until interrupted or the claim is gone.");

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
    ClaimId id = IdOptions.id(call);
    if (lease.isEmpty()) {
      return ClaimCommandRunner.run(
          call, LegacyCommand.RENEW, id, claim -> Optional.of(claim.renew()));
    }
    try (CodClient cod = IdOptions.client(call)) {
      Claim claim = IdOptions.claim(call, cod, id);
      claim.renew(); // so that a wrong address or credential fails now, not after a whole lease
      var watcher = new Watcher(call.err(), new ArrayBlockingQueue<>(1));
      claim.keepAlive(lease.get(), watcher);
      call.err().remark("Renewing " + id + " until interrupted.");
      throw watcher.end().take();
    } catch (InterruptedException stopped) {
      // This is how it is meant to end. The claim lives on for the rest of its lease.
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

  private record Watcher(Output err, BlockingQueue<CodException> end) implements LeaseListener {
    @Override
    public void unreachable(ClaimId id, CodException cause) {
      err.remark(
          CommandFailure.explain("WARNING: renewal failed, and will be tried again: ", cause));
    }

    @Override
    public void recovered(ClaimId id) {
      err.remark("The lease has been renewed again.");
    }

    @Override
    public void gone(ClaimId id, CodException cause) {
      end.add(cause);
    }
  }
}
