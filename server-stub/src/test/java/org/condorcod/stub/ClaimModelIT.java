package org.condorcod.stub;

import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.condorcod.stub.ClaimModel.Step;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;

class ClaimModelIT {
  @Provide
  Arbitrary<List<Step>> steps() {
    return ClaimModel.sequences(10);
  }

  @Property(tries = 2, seed = "3", shrinking = ShrinkingMode.OFF)
  void condor23AgreesWithTheModel(@ForAll("steps") List<Step> steps) {
    check(Pool.shared(Condor.V23), steps);
  }

  @Property(tries = 2, seed = "4", shrinking = ShrinkingMode.OFF)
  void condor25AgreesWithTheModel(@ForAll("steps") List<Step> steps) {
    check(Pool.shared(Condor.V25), steps);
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
