package org.condorcod.stub;

import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.junit.jupiter.api.Nested;

class ConformanceIT {
  @Nested
  @Extended
  class Condor23 extends Conformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.real(Condor.V23, setup);
    }
  }

  @Nested
  class Condor25 extends Conformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.real(Condor.V25, setup);
    }
  }

  @Nested
  @Extended
  class StarterOfCondor23 extends StarterConformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.real(Condor.V23, setup);
    }
  }

  @Nested
  class StarterOfCondor25 extends StarterConformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.real(Condor.V25, setup);
    }
  }

  @Nested
  @Extended
  class ApiOnCondor23 extends ApiConformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.real(Condor.V23, setup);
    }
  }

  @Nested
  class ApiOnCondor25 extends ApiConformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.real(Condor.V25, setup);
    }
  }
}
