package org.condorcod.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the code of docs/recipes.md on real pools. */
@EnabledOnOs(OS.LINUX)
class RecipesIT {
  private static final String RELEASE = "Release from another process";
  private static final String PYTHON = "Move a Python script";

  @TempDir Path folder;

  @Test
  void everyRecipeHasATest() throws IOException {
    assertThat(page().lines().filter(line -> line.startsWith("## ")).map(line -> line.substring(3)))
        .containsExactly(RELEASE, PYTHON);
  }

  @Test
  void releaseFromAnotherProcess() throws IOException {
    Pool pool = Pool.shared(Condor.V25);
    List<String> steps = code(RELEASE, 2);
    run(pool.environment(), steps.get(0));
    assertThat(pool.claims()).hasSize(1);
    run(Map.of("CONDOR_CONFIG", "ONLY_ENV"), steps.get(1) + steps.get(1));
    assertThat(pool.claims()).isEmpty();
  }

  @Test
  void movePythonScript() throws IOException {
    String diff = code(PYTHON, 1).get(0);
    String before = diff.replaceAll("(?m)^\\+.*", "").replaceAll("(?m)^[- ]", "");
    assertThat(Pool.shared(Condor.V23).run("python3", "-c", before)).isEqualTo("Released\n");

    Pool pool = Pool.shared(Condor.V25);
    Path home = Archive.LINUX.unpackIn(pool.newFolder());
    String after = diff.replaceAll("(?m)^-.*", "").replaceAll("(?m)^[+ ]", "");
    String path = "PATH=" + home.resolve("bin") + ":/usr/bin";
    assertThat(pool.run("env", "-C", "" + home.resolve("python"), path, "python3", "-c", after))
        .isEqualTo("Released\n");
    assertThat(pool.claims()).isEmpty();
  }

  private static String page() throws IOException {
    return Files.readString(Checkout.resolve("docs/recipes.md"));
  }

  /** Returns a recipe's code blocks, and checks that the test expects all of them. */
  private static List<String> code(String heading, int blocks) throws IOException {
    String section = page().split("\n## " + heading + "\n", -1)[1].split("\n## ", -1)[0];
    List<String> code =
        Pattern.compile("(?s)```\\w+\n(.*?)```")
            .matcher(section)
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(code).hasSize(blocks);
    return code;
  }

  private String run(Map<String, String> environment, String script) {
    return Exit.of(shell(environment, "sh", "-ec", script)).outOrFail();
  }

  private ProcessBuilder shell(Map<String, String> environment, String... command) {
    return Launcher.ofCheckout()
        .with(environment)
        .with("CONDOR_COD_SESSION_CACHE", "")
        .onPathOf(command)
        .directory(folder.toFile());
  }
}
