package org.condorcod.stub;

import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Nested;

class ConformanceIT {
  @Nested
  class Condor23 extends Conformance {
    @Override
    Subject subject(boolean expendable) {
      return Subject.of(expendable ? Pool.start(Condor.V23) : Pool.shared(Condor.V23));
    }
  }

  @Nested
  class Condor25 extends Conformance {
    @Override
    Subject subject(boolean expendable) {
      return Subject.of(expendable ? Pool.start(Condor.V25) : Pool.shared(Condor.V25));
    }
  }
}
