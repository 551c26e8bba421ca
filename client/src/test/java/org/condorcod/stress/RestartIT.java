package org.condorcod.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.condorcod.Claim;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Kills each daemon in turn under one client, which is at work all the while. */
@Extended
class RestartIT {
  private static final ClaimRequest ANY_SLOT = ClaimRequest.on(Target.pool());

  private final Set<String> toldOf = ConcurrentHashMap.newKeySet();
  private final Set<Reason> reasons = ConcurrentHashMap.newKeySet();
  private final AtomicInteger cycles = new AtomicInteger();

  @ParameterizedTest
  @Versions
  void aClientOutlivesEachDaemon(Condor version) {
    try (Pool pool = Pool.start(version);
        CodClient cod = CodClient.builder().environment(pool.environment()).build()) {
      Claim held = cod.request(ANY_SLOT);
      toldOf.add(held.id().toString());
      for (String daemon : new String[] {"COLLECTOR", "SHARED_PORT"}) {
        restartUnderWork(pool, daemon, cod);
        held.renew();
        Await.until("the pool to show the claim", () -> isListed(cod, held));
      }

      restartUnderWork(pool, "STARTD", cod);
      CodException gone = catchThrowableOfType(CodException.class, held::renew);
      assertThat(gone.reason()).as(gone.getMessage()).isEqualTo(Reason.CLAIM_NOT_FOUND);
      assertThat(gone).hasMessageContaining("restarted");
      assertThat(reasons)
          .isNotEmpty()
          .isSubsetOf(
              Reason.UNREACHABLE,
              Reason.DAEMON_NOT_FOUND,
              Reason.NO_MATCHING_SLOT, // A new collector knows of none.
              Reason.CONNECTION_LOST,
              Reason.OUTCOME_UNKNOWN,
              Reason.CLAIM_NOT_FOUND);
    }
  }

  private void restartUnderWork(Pool pool, String daemon, CodClient cod) {
    var stop = new AtomicBoolean();
    var work =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                cycle(cod);
              }
            },
            task -> new Thread(task).start());
    try {
      awaitMoreCycles(work);
      pool.restart(daemon);
      awaitMoreCycles(work);
    } finally {
      stop.set(true);
      work.join();
    }
    assertThat(pool.claims().stream().map(claim -> ClaimId.parse(claim.get("ClaimId")).toString()))
        .as("claims after the " + daemon + "'s restart")
        .isSubsetOf(toldOf);
  }

  private void cycle(CodClient cod) {
    try {
      cod.request(ANY_SLOT).close();
      cycles.incrementAndGet();
    } catch (CodException e) {
      reasons.add(e.reason());
      toldOf.addAll(e.claimsLeft());
    }
    LockSupport.parkNanos(5_000_000); // Leaves the daemons a processor to restart on.
  }

  private void awaitMoreCycles(CompletableFuture<Void> work) {
    int enough = cycles.get() + 10;
    Await.until("the client to work", () -> cycles.get() >= enough || work.isDone());
  }

  private static boolean isListed(CodClient cod, Claim claim) {
    return cod.list(ClaimQuery.on(Target.pool())).stream()
        .anyMatch(info -> info.id().equals(claim.id()));
  }
}
