package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.testing.Dependency;
import org.condorcod.testing.Structure;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final String CLI = "org.condorcod.cli";

  /** A package may import only those after it. */
  private static final List<String> ORDER =
      List.of(
          "",
          ".internal.server",
          ".internal.ssh",
          ".internal.run",
          ".internal.commands",
          ".internal.options",
          ".internal.args",
          ".internal.io",
          ".gateway",
          ".internal.signal",
          ".internal.startup");

  @Test
  void importsPointOneWay() throws Exception {
    assertThat(uses())
        .isNotEmpty()
        .allSatisfy(
            use -> {
              assertThat(ORDER).contains(layer(use.from()), layer(use.to()));
              assertThat(ORDER.indexOf(layer(use.from())))
                  .isLessThanOrEqualTo(ORDER.indexOf(layer(use.to())));
            });
  }

  /** gRPC is not on the class path of the other commands. */
  @Test
  void onlyTheServersUseTheGateway() throws Exception {
    assertThat(uses())
        .filteredOn(use -> layer(use.to()).equals(".gateway"))
        .isNotEmpty()
        .allMatch(use -> layer(use.from()).equals(".internal.server"));
  }

  @Test
  void noCycleHasMoreThanSixClasses() throws Exception {
    assertThat(Structure.cycles(Main.class)).noneMatch(cycle -> cycle.size() > 6);
  }

  private static List<Dependency> uses() throws Exception {
    return Dependency.inModuleOf(Main.class).stream()
        .filter(use -> use.to().startsWith(CLI + "."))
        .toList();
  }

  private static String layer(String className) {
    return className.substring(CLI.length(), className.lastIndexOf('.'));
  }
}
