package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.Fixtures.startd;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.condorcod.classad.Expr;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Startds are found by name, and claims by whatever is left of their ids. */
class FindingIT {
  private static final Map<String, String> NO_CONFIG = Map.of("CONDOR_CONFIG", "ONLY_ENV");

  @ParameterizedTest
  @Versions
  void releasesByEachFormOfTheIdWithNoConfiguration(Condor version) {
    Pool pool = Pool.shared(version);
    UnaryOperator<String> noQuery = id -> id.replaceFirst("\\?[^>]*>", ">");
    UnaryOperator<String> noSock = id -> id.replaceFirst("&sock=[^&>]*", "");
    UnaryOperator<String> oldSock = id -> id.replaceFirst("sock=[^&>]*", "sock=startd_1_dead");
    UnaryOperator<String> noKey = id -> ClaimId.parse(id).toString();
    UnaryOperator<String> neither = id -> noKey.apply(noQuery.apply(id));
    for (UnaryOperator<String> damage : List.of(noQuery, noSock, oldSock, noKey, neither)) {
      try (CodClient cod = as("coduser", pool).environment(NO_CONFIG).build()) {
        ClaimId whole = cod.request(anySlot(pool)).id();
        ClaimId damaged = ClaimId.parse(damage.apply(whole.reveal()));
        assertThat(damaged).isNotEqualTo(whole);
        cod.claim(damaged).renew();
        Claim claim = cod.claim(damaged);
        claim.release();
        assertThat(claim.id()).isEqualTo(whole);
        assertThat(cod.claim(damaged).releaseIfExists(Vacate.GRACEFUL)).isEmpty();
      }
      assertThat(pool.claims()).isEmpty();
    }
  }

  @ParameterizedTest
  @Versions
  void findsStartdWhoseSharedPortHasNoCollector(Condor version) {
    String apart =
        "COLLECTOR_USES_SHARED_PORT = false\nSHARED_PORT_PORT = 0\nCOLLECTOR.USE_SHARED_PORT = false";
    try (Pool pool = Pool.start(version, apart);
        CodClient cod = as("coduser", pool).setting("STARTD_ADDRESS_FILE", "").build();
        CodClient alone = as("coduser", pool).environment(NO_CONFIG).build()) {
      Target inPool = Target.pool().inPool(pool.collector());
      Target named = Target.name("localhost").inPool(pool.collector());
      cod.claim(withoutSock(cod.request(anySlot(pool)))).release();
      for (Target target : List.of(inPool, named, startd(pool))) {
        ClaimId id = withoutSock(cod.request(anySlot(pool)));
        assertThat(fails(Reason.DAEMON_NOT_FOUND, () -> alone.claim(id).release()))
            .hasMessageContaining("Give the startd or its pool with the id");
        alone.claim(id, target).release();
      }
      assertThat(pool.claims()).isEmpty();
    }
  }

  private static ClaimId withoutSock(Claim claim) {
    return ClaimId.parse(claim.id().reveal().replaceFirst("\\?[^>]*>", ">"));
  }

  @ParameterizedTest
  @Versions
  void findsSlotsByName(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    try (var mute = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        CodClient cod = client(pool)) {
      String failover = "127.0.0.1:1, 127.0.0.1:" + mute.getLocalPort() + ", " + pool.collector();
      Map.of(
              Target.name("slot2@localhost"), "slot2@localhost",
              Target.name("SLOT2@LocalHost").inPool(pool.collector()), "slot2@localhost",
              Target.name("slot2@4711@localhost"), "slot2@localhost",
              Target.name("slot1@localhost").inPool(failover), "slot1@localhost",
              Target.name("127.0.0.1"), "slot",
              Target.local().inPool(pool.collector()), "slot",
              Target.address(DaemonAddress.parse(pool.collector())), "slot",
              Target.pool(), "slot")
          .forEach(
              (target, slot) -> {
                try (Claim claim = cod.request(ClaimRequest.on(target))) {
                  assertThat(claim.info().orElseThrow().slot()).as("%s", target).startsWith(slot);
                }
              });
      for (String name : List.of("slot9@localhost", "elsewhere", "x\" || true || \"")) {
        assertThat(
                fails(
                    Reason.DAEMON_NOT_FOUND, () -> cod.request(ClaimRequest.on(Target.name(name)))))
            .hasMessageStartingWith("Can't find address for startd " + name);
      }
    }
  }

  @ParameterizedTest
  @Versions
  void saysWhyClaimIsGone(Condor version) {
    try (Pool pool = Pool.start(version, "partitionable");
        CodClient cod = client(pool)) {
      Claim released = cod.request(anySlot(pool));
      released.release();
      assertThat(fails(Reason.CLAIM_NOT_FOUND, released::renew))
          .hasMessageContainingAll("no restart", "released", "dynamic slot");

      Claim expiring = cod.request(anySlot(pool).withLease(Duration.ofSeconds(1)));
      assertThat(expiring.await(Set.of(ClaimState.GONE), Fixtures.PATIENCE))
          .isEqualTo(ClaimState.GONE);

      ClaimId id = cod.request(anySlot(pool)).id();
      ClaimId altered = ClaimId.parse(id.reveal().replaceFirst("#[0-9a-f]+$", "#00ff"));
      assertThat(fails(Reason.CLAIM_NOT_FOUND, () -> cod.claim(altered).release()))
          .hasMessageContaining("another key");
      assertThat(pool.claims()).hasSize(1);

      Await.until("a later birthdate", () -> Instant.now().isAfter(id.birthdate().plusSeconds(3)));
      pool.restart("STARTD");
      assertThat(fails(Reason.CLAIM_NOT_FOUND, () -> cod.claim(id).release()))
          .hasMessageContaining("has restarted since");
    }
  }

  @ParameterizedTest
  @Versions
  void listsAndReleasesOnlyWhatIsAskedFor(Condor version) {
    Pool pool = Pool.shared(version);
    String nap = nap();
    try (CodClient cod = client(pool);
        CodClient other = as("coduser2", pool).build();
        Claim theirs = other.request(anySlot(pool))) {
      Claim idle = cod.request(anySlot(pool));
      Claim running = cod.request(anySlot(pool).requiring(Expr.parse("SlotID == 2")));
      running.activate(Job.command("/bin/sleep", nap).id(7, 3).build());
      sleepers(nap, 1);
      for (Target target : List.of(startd(pool), Target.local(), Target.pool())) {
        assertThat(cod.list(ClaimQuery.on(target)))
            .extracting(ClaimInfo::id)
            .containsExactlyInAnyOrder(theirs.id(), idle.id(), running.id());
      }
      ClaimQuery all = ClaimQuery.on(Target.pool());
      assertThat(cod.list(all.inStates(Set.of(ClaimState.RUNNING))))
          .extracting(c -> c.slot() + " " + c.owner() + " " + c.jobId().orElseThrow())
          .containsExactly("slot2@localhost coduser 7.3");
      assertThat(cod.releaseAll(all.olderThan(Duration.ofHours(1)), Vacate.FAST)).isEmpty();

      assertThat(cod.releaseAll(all, Vacate.FAST))
          .allMatch(outcome -> outcome.failure().isEmpty())
          .extracting(Outcome::id)
          .containsExactlyInAnyOrder(idle.id(), running.id());
      assertThat(sleepers(nap)).isEmpty();
      assertThat(pool.claims()).extracting(c -> c.get("RemoteUser")).containsExactly("coduser2");
    }
  }
}
