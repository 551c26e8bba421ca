package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.testing.Dependency;
import org.condorcod.testing.Structure;
import org.junit.jupiter.api.Test;

class LayersTest {
  /** The public types that internal packages may use. The rest of the API is the top layer. */
  private static final String LEAVES =
      "ClaimState|ClaimKind|Vacate|Job|LeaseListener|TransferListener|Finding"
          + "|Target|ClaimRequest|ClaimQuery|Spread|Program|Signal|Outcome|ClaimInfo"
          + "|SlotInfo|BatchImpact|WorkerOptions";

  /** Lowest first. A package includes its sub-packages. */
  private static final List<String> LAYERS =
      List.of(
          "error|internal.text",
          "internal.concurrent",
          "internal.expr",
          "classad",
          "id",
          "internal.config",
          "internal.wire",
          "internal.security",
          "internal.dispatch",
          "internal.locate",
          "internal.job",
          LEAVES,
          "internal.lease",
          "internal.startd",
          "internal.pool",
          "internal.starter",
          "internal.helper",
          "internal.control",
          "internal.claim",
          "internal.transfer",
          "internal.run",
          "internal.doctor");

  @Test
  void noClassUsesAHigherLayer() throws Exception {
    assertThat(Dependency.withinModuleOf(CodException.class))
        .isNotEmpty()
        .filteredOn(use -> layer(use.to()) > layer(use.from()))
        .isEmpty();
  }

  @Test
  void noCycleHasMoreThanSixClasses() throws Exception {
    assertThat(Structure.cycles(CodException.class)).allMatch(cycle -> cycle.size() <= 6);
  }

  private static int layer(String className) {
    String name = className.substring("org.condorcod.".length());
    for (int i = 0; i < LAYERS.size(); i++) {
      if (name.matches("(" + LAYERS.get(i) + ")([.$].*)?")) {
        return i;
      }
    }
    assertThat(name).as("a class in no layer must be in the API's package").doesNotContain(".");
    return LAYERS.size();
  }
}
