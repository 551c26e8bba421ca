package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.condorcod.Job;
import org.condorcod.error.CodException;
import org.condorcod.stub.junit.StubStartdExtension;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

class CrashFailsTheTestTest {
  @RegisterExtension
  @Order(1)
  static final StubStartdExtension STUBS =
      new StubStartdExtension(
          StubStartd.builder().keyword("NAP", Job.command("/bin/sleep", "600").build()));

  /** Ends the test before JUnit would, to catch the failure. */
  @RegisterExtension
  @Order(2)
  static final AfterEachCallback CATCHER =
      context ->
          assertThatThrownBy(() -> STUBS.afterEach(context))
              .hasMessageContaining("would have crashed");

  @Test
  void theExtensionReportsACrash(StubStartd stub) {
    stub.inject(Defect.LOSES_JOBS);
    try (RawClient cod = RawClient.of(stub);
        RawClient next = RawClient.of(stub)) {
      String id = cod.claim();
      cod.send("ACTIVATE", id, "JobKeyword = \"nap\"");
      cod.send("SUSPEND", id);
      cod.send("RESUME", id);
      assertThatThrownBy(() -> next.send("ACTIVATE", id, "JobKeyword = \"nap\""))
          .isInstanceOf(CodException.class);
    }
  }
}
