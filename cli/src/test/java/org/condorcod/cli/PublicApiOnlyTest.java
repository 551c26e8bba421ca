package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.condorcod.testing.Dependency;
import org.junit.jupiter.api.Test;

class PublicApiOnlyTest {
  /** What the command can do, a Java program can do too. */
  @Test
  void theCommandUsesNoInternalClass() throws Exception {
    assertThat(Dependency.inModuleOf(Main.class))
        .isNotEmpty()
        .noneMatch(
            use -> use.to().contains(".internal.") && !use.to().startsWith("org.condorcod.cli."));
  }
}
