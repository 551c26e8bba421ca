package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.testing.Dependency;
import org.junit.jupiter.api.Test;

class LayersTest {
  /** Lowest first. A package brings its sub-packages, and above them all is the API. */
  private static final List<String> LAYERS =
      List.of(
          "error|internal.text",
          "internal.expr",
          "classad",
          "id",
          "internal.config",
          "internal.wire",
          "internal.security",
          "internal.locate",
          "internal.job");

  @Test
  void noClassUsesAHigherLayer() throws Exception {
    assertThat(Dependency.inModuleOf(CodException.class))
        .isNotEmpty()
        .filteredOn(use -> layer(use.to()) > layer(use.from()))
        .isEmpty();
  }

  private static int layer(String className) {
    String name = className.substring("org.condorcod.".length());
    for (int i = 0; i < LAYERS.size(); i++) {
      if (name.matches("(" + LAYERS.get(i) + ")\\..*")) {
        return i;
      }
    }
    assertThat(name).as("a class in no layer must be in the API's package").doesNotContain(".");
    return LAYERS.size();
  }
}
