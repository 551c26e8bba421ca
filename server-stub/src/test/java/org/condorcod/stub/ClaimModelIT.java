package org.condorcod.stub;

import java.util.List;
import net.jqwik.api.sessions.JqwikSession;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.condorcod.stub.ClaimModel.Step;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

@Extended
class ClaimModelIT {
  /** Not a {@code @Property}, where jqwik would take a skip for a failure. */
  @ParameterizedTest
  @Versions({"V23, 3", "V25, 4"})
  void aRealStartdAgreesWithTheModel(Condor version, String seed) {
    Pool pool = Pool.shared(version);
    JqwikSession.run(
        seed,
        () ->
            ClaimModel.sequences(10).sampleStream().limit(2).forEach(steps -> check(pool, steps)));
  }

  private static void check(Pool pool, List<Step> steps) {
    try (CodClient cod =
        CodClient.builder()
            .environment(pool.environment())
            .tokenFile(pool.token("coduser"))
            .build()) {
      ClaimModel.check(cod, Target.address(DaemonAddress.parse(pool.startd())), steps, false);
    }
  }
}
