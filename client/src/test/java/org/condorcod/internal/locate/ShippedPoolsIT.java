package org.condorcod.internal.locate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.condorcod.Claim;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** Pools with the security settings that HTCondor's packages and installer give them. */
class ShippedPoolsIT {
  @ParameterizedTest
  @Versions({"V25, open-read", "V23, anonymous-read"})
  void collectorIsReadWithNoCredential(Condor version, String conf) {
    try (Pool pool = Pool.start(version, conf);
        CodClient owner = client(pool.environment()).tokenFile(pool.token("coduser")).build();
        Claim claim = owner.request(ClaimRequest.on(Target.pool()))) {
      Map<String, String> noConfig = Map.of("CONDOR_CONFIG", "ONLY_ENV", "HOME", "/nonexistent");
      for (Map<String, String> environment : List.of(pool.environment(), noConfig)) {
        try (CodClient reader = client(environment).build()) {
          assertThat(reader.list(ClaimQuery.on(Target.pool().inPool(pool.collector()))))
              .singleElement()
              .matches(info -> info.id().sequence() == claim.id().sequence());
        }
      }
    }
  }

  @Test
  void startdBehindACcbTunnelIsListedAndClaimed() {
    try (Pool pool = Pool.start(Condor.V25, "ccb-tunnel");
        CodClient cod = client(pool.environment()).tokenFile(pool.token("coduser")).build()) {
      Await.until(
          "the tunnelled startd to advertise",
          () -> pool.run("condor_status", "-af", "MyAddress").matches("(?s).*#\\d+#\\d+.*"));
      try (Claim claim = cod.request(ClaimRequest.on(Target.name("slot1@tunnelled@localhost")))) {
        assertThat(claim.id().address().brokers())
            .singleElement()
            .asString()
            .matches(".*#\\d+#\\d+");
        assertThat(cod.list(ClaimQuery.on(Target.pool()))).hasSize(1);
      }
    }
  }

  private static CodClient.Builder client(Map<String, String> environment) {
    return CodClient.builder().environment(environment).timeout(Await.PATIENCE);
  }
}
