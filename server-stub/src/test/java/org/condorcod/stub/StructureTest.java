package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Dependency;
import org.condorcod.testing.Structure;
import org.junit.jupiter.api.Test;

class StructureTest {
  private static final String ROOT = "org.condorcod.stub";

  /** Lowest first. */
  private static final List<String> LAYERS =
      List.of(
          ".internal",
          ".internal.job",
          ".internal.peek",
          ".internal.startd",
          ".internal.security",
          "",
          ".junit",
          ".grpc");

  @Test
  void importsPointDownAndOnlyTheServiceNeedsGrpc() throws Exception {
    assertThat(Dependency.inModuleOf(StubStartd.class))
        .isNotEmpty()
        .noneMatch(use -> use.to().startsWith(ROOT) && layer(use.to()) > layer(use.from()))
        .filteredOn(use -> use.to().startsWith("org.condorcod.proto"))
        .allMatch(use -> use.from().startsWith(ROOT + ".grpc"));
  }

  @Test
  void hasNoLargeCycle() throws Exception {
    assertThat(Structure.cycles(StubStartd.class)).allMatch(cycle -> cycle.size() <= 6);
  }

  @Test
  void theManualsExampleIsATest() {
    String example = Subject.read(Checkout.resolve("docs/stub.md")).split("```(java)?\n", -1)[1];
    assertThat(Checkout.resolve("server-stub/src/test/java/org/condorcod/stub/StubManualTest.java"))
        .content()
        .endsWith(example);
  }

  private static int layer(String type) {
    return LAYERS.indexOf(type.substring(ROOT.length(), type.lastIndexOf('.')));
  }
}
