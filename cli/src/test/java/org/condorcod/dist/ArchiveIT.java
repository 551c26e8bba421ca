package org.condorcod.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.condorcod.cli.Launcher;
import org.condorcod.cli.Main;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Skip;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The tar.gz that needs a Java, unpacked outside the checkout. */
@DisabledOnOs(OS.WINDOWS)
@Extended
class ArchiveIT {
  @TempDir static Path temp;
  private static Path home;

  @BeforeAll
  static void unpack() throws IOException {
    home = Archive.PORTABLE.unpackIn(temp);
  }

  @Test
  void doesTheMainJobOnTheJdkOfTheBuild() throws IOException {
    driveAClaim(System.getProperty("java.home"), Runtime.version().feature(), Condor.V23);
  }

  @Test
  void doesTheMainJobOnJdk25() throws IOException {
    String jdk = System.getenv("JDK25_HOME");
    Skip.unless(jdk != null, "JDK25_HOME is not set");
    Launcher cod = driveAClaim(jdk, 25, Condor.V25);

    // Java 17 archives nothing from a path with a space, so LauncherIT checks this for it.
    Path loaded = temp.resolve("loaded");
    cod.with("CONDOR_COD_JAVA_OPTS", "-Xlog:class+load:file=" + loaded).run("--help").outOrFail();
    assertThat(loaded).content().contains("picocli.CommandLine source: shared");
  }

  private static Launcher driveAClaim(String jdk, int feature, Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    Path work = pool.newFolder();
    Launcher cod =
        Launcher.at(home.resolve("bin/condor_cod"))
            .with(pool.environment())
            .with("JAVA_HOME", jdk)
            .with("CONDOR_COD_CLASS_CACHE", temp.resolve("cache"));
    assertThat(cod.run("--version").out()).contains("Java_" + feature);
    cod.awaitClassArchive();

    String id = quietly(cod.run("request", "-addr", pool.startd(), "--quiet")).strip();
    assertThat(stateOf(id, pool)).containsExactly("Idle");
    Path job = work.resolve("job");
    Files.writeString(
        job, "[Cmd = \"/usr/bin/touch\"; Arguments = \"done\"; Iwd = \"%s\"]".formatted(work));
    quietly(cod.run("activate", "-id", id, "-jobad", job.toString()));
    Await.until("the job's file", () -> Files.exists(work.resolve("done")));
    quietly(cod.run("renew", "-id", id));
    quietly(new Launcher(home.resolve("bin/condor_cod_release"), cod.variables()).run("-id", id));
    assertThat(stateOf(id, pool)).isEmpty();
    return cod;
  }

  @Test
  void hasAManPageForEachSubcommand() throws IOException {
    Path man1 = home.resolve("share/man/man1");
    assertThat(man1.resolve("condor_cod.1")).content().contains(".TH \"CONDOR_COD\" \"1\"");
    for (String name : Main.commandLine().getSubcommands().keySet()) {
      assertThat(man1.resolve("condor_cod-" + name + ".1"))
          .content()
          .contains(".SH \"OPTIONS\"")
          .doesNotContain("\033", "\\(em");
    }
  }

  @Test
  void completesInBash() {
    String script =
        "source \"$0\"; COMP_WORDS=(condor_cod rele); COMP_CWORD=1; COMP_LINE=${COMP_WORDS[*]};"
            + " _complete_condor_cod; echo \"${COMPREPLY[@]}\"";
    Path completion = home.resolve("share/bash-completion/completions/condor_cod");
    assertThat(run("bash", "-c", script, completion.toString())).isEqualTo("release\n");
  }

  /** A newer JDK's warnings about what a library does would show on stderr. */
  private static String quietly(Exit exit) {
    assertThat(exit.err()).doesNotContain("WARNING");
    return exit.outOrFail();
  }

  private static List<String> stateOf(String id, Pool pool) {
    return pool.claims().stream()
        .filter(claim -> id.equals(claim.get("ClaimId")))
        .map(claim -> claim.get("ClaimState"))
        .toList();
  }

  private static String run(String... command) {
    return Exit.of(new ProcessBuilder(command)).outOrFail();
  }
}
