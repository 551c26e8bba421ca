package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.stub.ClaimModel.Step;

class ClaimModelTest {
  @Provide
  Arbitrary<List<Step>> steps() {
    return ClaimModel.sequences(10);
  }

  @Property(tries = 25, seed = "1", shrinking = ShrinkingMode.OFF)
  void aSoundStubAgreesWithTheModel(@ForAll("steps") List<Step> steps) {
    check(steps, true);
  }

  @Property(tries = 2, seed = "2", shrinking = ShrinkingMode.OFF)
  void soDoesOneThatLosesJobs(@ForAll("steps") List<Step> steps) {
    check(steps, false);
  }

  private static void check(List<Step> steps, boolean sound) {
    try (StubStartd stub = StubStartd.start();
        CodClient cod = stub.client().build()) {
      if (!sound) {
        stub.inject(Defect.LOSES_JOBS);
      }
      ClaimModel.check(cod, Target.address(stub.address()), steps, sound);
      assertThat(stub.crashes()).isEmpty();
    }
  }
}
