package org.condorcod.stub;

import java.nio.file.Path;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Slow;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

@Slow
class ConformanceTest {
  @TempDir Path folder;

  @Nested
  class SoundStub extends Conformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.stub(folder, Condor.V25, false, setup);
    }
  }

  @Nested
  @Extended
  class StubThatLosesJobs extends Conformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.stub(folder, Condor.V23, true, setup);
    }
  }

  @Nested
  class StarterOfSoundStub extends StarterConformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.stub(folder, Condor.V25, false, setup);
    }
  }

  @Nested
  @Extended
  class StarterOfStubThatLosesJobs extends StarterConformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.stub(folder, Condor.V23, true, setup);
    }
  }

  @Nested
  class ApiOnDefaultStub extends ApiConformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.of(StubStartd.start(), folder, Condor.V25, false);
    }
  }

  @Nested
  @Extended
  class ApiOnStubThatLosesJobs extends ApiConformance {
    @Override
    Subject subject(Subject.Setup setup) {
      return Subject.stub(folder, Condor.V23, true, setup);
    }
  }
}
