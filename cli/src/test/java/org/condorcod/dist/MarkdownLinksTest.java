package org.condorcod.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.condorcod.testing.Checkout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarkdownLinksTest {
  @Test
  void theManualHasNoDeadLink() throws IOException {
    assertThat(MarkdownLinks.deadIn(Checkout.resolve(""))).isEmpty();
  }

  @Test
  void findsMissingFilesAndHeadings(@TempDir Path root) throws IOException {
    Files.writeString(
        root.resolve("README.md"),
        """
        [good](docs/a.md#list-release---all) [web](https://example.org) `code[0](x)`
        [file](docs/b.md) [heading](docs/a.md#comment) [outside](..)
        [reference]: #gone
        """);
    Files.writeString(
        Files.createDirectory(root.resolve("docs")).resolve("a.md"),
        "## List, `release --all`\n```sh\n# comment\n```\n[up](../README.md)");
    assertThat(MarkdownLinks.deadIn(root))
        .containsExactly(
            "README.md: docs/b.md",
            "README.md: docs/a.md#comment",
            "README.md: ..",
            "README.md: #gone");
  }
}
