package org.condorcod.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Needs;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Skip;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** {@code python/condor_cod.py}. */
@EnabledOnOs(OS.LINUX)
class PythonIT {
  private static final Duration MANY_COMMANDS = Duration.ofMinutes(10);
  private static final String TRANSCRIPT =
      """
      True
      no address HTCondorValueError True
      no claim HTCondorValueError True
      no match HTCondorIOError True True
      request ['slot2 Idle']
      no job HTCondorIOError True True
      activate ['slot2 Running'] True
      job has ended HTCondorIOError True True
      release []
      released HTCondorValueError True
      second request ['slot1 Idle']
      release elsewhere []
      gone HTCondorIOError True True
      """;

  @TempDir Path temp;

  @Test
  @Extended
  void theScriptRunsWithHtcondorsOwnClass() throws IOException {
    Pool pool = Pool.shared(Condor.V23);
    assertThat(run(pool, script())).isEqualTo(TRANSCRIPT);
  }

  @ParameterizedTest
  @Versions
  @Extended
  void theScriptRunsWithOnlyItsImportChanged(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    Path home = Archive.LINUX.unpackIn(pool.newFolder());
    String changed = script().replace("from htcondor import", "from condor_cod import");
    assertThat(changed).isNotEqualTo(script());
    assertThat(
            run(
                pool,
                changed,
                "PYTHONPATH=" + home.resolve("python"),
                "PATH=" + home.resolve("bin") + ":/usr/bin"))
        .isEqualTo(TRANSCRIPT);
  }

  @Test
  @Needs("python3")
  void itsOwnTestsPassOnTheOldestPython() {
    String home = System.getenv("PYTHON39_HOME");
    String python = home == null ? "python3" : home + "/bin/python3";
    Launcher launcher =
        Launcher.ofCheckout()
            .with("CONDOR_CONFIG", "ONLY_ENV")
            .with("CONDOR_COD_SESSION_CACHE", temp.resolve("sessions"))
            .with("PYTHONPATH", Checkout.resolve("python"));
    launcher.awaitClassArchive();
    String tests = Checkout.resolve("python/tests/test_condor_cod.py").toString();
    Exit exit = Exit.of(launcher.onPathOf(python, "-B", tests), MANY_COMMANDS);
    exit.outOrFail();
    assertThat(exit.err()).containsPattern("Ran [1-9]\\d* tests").endsWith("\nOK\n");
  }

  @Test
  @Extended
  void pipInstallsItFromTheCheckout() {
    String python = "/usr/bin/python3";
    Skip.unless(
        Files.exists(Path.of(python))
            && Exit.of(new ProcessBuilder(python, "-c", "import setuptools, wheel, pip")).status()
                == 0,
        "This needs pip, setuptools and wheel");
    // From a copy, because pip builds inside the folder.
    String script =
        """
        cp -R "$1" source
        "$0" -m pip install -q --no-index --no-build-isolation --target site ./source
        PYTHONPATH=site "$0" -c 'import condor_cod, importlib.metadata as metadata
        print(condor_cod.VacateTypes.Fast.name, metadata.version("condor-cod"))'
        """;
    var install = new ProcessBuilder("sh", "-ec", script, python, "" + Checkout.resolve("python"));
    assertThat(Exit.of(install.directory(temp.toFile())).outOrFail())
        .isEqualTo("Fast " + System.getProperty("project.version") + "\n");
  }

  private static String script() throws IOException {
    return Files.readString(Checkout.resolve("python/tests/life_cycle.py"));
  }

  private static String run(Pool pool, String script, String... variables) throws IOException {
    Path work = pool.newFolder();
    Path file = Files.writeString(work.resolve("script.py"), script);
    List<String> command = new ArrayList<>(List.of("env"));
    command.addAll(List.of(variables));
    command.addAll(List.of("python3", "-B", file.toString(), work.toString()));
    return Exit.of(pool.command("coduser", command.toArray(String[]::new)), MANY_COMMANDS)
        .outOrFail();
  }
}
