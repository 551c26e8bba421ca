package org.condorcod.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code bin/condor_cod} with the real jar and JVM. */
@DisabledOnOs(OS.WINDOWS)
class LauncherIT {
  private static final Launcher LAUNCHER = Launcher.ofCheckout();

  @TempDir Path temp;

  @BeforeAll
  static void archiveClasses() {
    LAUNCHER.awaitClassArchive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"LANG=C", "LC_ALL=POSIX", "LANG=xx_XX.UTF-8"})
  void keepsArgumentsThatAreNotAscii(String locale) {
    // A shell spells the bytes, because this JVM may be unable to.
    String script =
        "unset LANG LC_ALL LC_CTYPE; export $1;"
            + " \"$0\" run --stub -- /bin/echo \"$(printf 'caf\\303\\251')\"";
    ProcessBuilder shell =
        LAUNCHER.command().command("sh", "-c", script, LAUNCHER.script().toString(), locale);
    assertThat(Exit.of(shell).outOrFail()).isEqualTo("café\n");
  }

  @Test
  void startsThroughLinksWhereReadlinkHasNoOptionF() throws IOException {
    Path tool =
        Files.writeString(
            temp.resolve("readlink"),
            "#!/bin/sh\n[ \"$1\" != -f ] && PATH=${PATH#*:} exec readlink \"$@\"\n");
    assertThat(tool.toFile().setExecutable(true)).isTrue();
    Files.createSymbolicLink(temp.resolve("first"), LAUNCHER.script());
    Path link = Files.createSymbolicLink(temp.resolve("condor_cod"), Path.of("first"));
    ProcessBuilder start = LAUNCHER.command().command(link.toString(), "--version");
    start.environment().merge("PATH", temp.toString(), (usual, first) -> first + ":" + usual);

    assertThat(Exit.of(start).outOrFail()).contains(System.getProperty("project.version"));
  }

  @Test
  void helpsWithEverySubcommandThoughGrpcIsNotOnTheClassPath() {
    assertThat(LAUNCHER.run("--help").outOrFail()).contains("request", "serve");
  }

  @Test
  void takesItsClassesFromTheArchiveAndLoadsNoServer() throws IOException {
    Pool pool = Pool.shared(Condor.V25);
    Launcher user =
        LAUNCHER.with(pool.environment()).with("CONDOR_COD_SESSION_CACHE", temp.resolve("s"));
    Launcher logging = user.with("CONDOR_COD_JAVA_OPTS", "-Xlog:class+load:file=" + temp + "/%p");
    String id = logging.run("request", "-addr", pool.startd(), "--quiet").outOrFail().strip();
    logging.run("release", "-id", id).outOrFail();

    try (Stream<Path> files = Files.list(temp)) {
      List<Path> logs = files.filter(Files::isRegularFile).toList();
      assertThat(logs).hasSize(2);
      for (Path log : logs) {
        List<String> loaded = Files.readAllLines(log);
        assertThat(loaded).anyMatch(line -> line.contains("picocli.CommandLine source: shared"));
        assertThat(loaded)
            .filteredOn(line -> line.matches(".* (io.grpc|com.google|org.condorcod.stub).*"))
            .isEmpty();
        assertThat(loaded)
            .as("slow searches and start-ups that a command does not need")
            .filteredOn(
                line -> line.matches(".*(ConsoleHandler|LoggerFinderLoader|ObjectMethods) .*"))
            .isEmpty();
        assertThat(loaded)
            .as("classes that CdsTraining should load too")
            .filteredOn(line -> line.contains("condor_cod.jar"))
            .hasSizeLessThan(10);
      }
    }
  }

  @Test
  void leavesTheAddressOfTheArchiveToTheJvm() {
    String flags =
        LAUNCHER.with("CONDOR_COD_JAVA_OPTS", "-XX:+PrintCommandLineFlags").run("--version").out();
    assertThat(flags).contains("SharedArchiveFile").doesNotContain("ArchiveRelocationMode");
  }

  @Test
  void startsWithNowhereToKeepAnArchive() {
    assertThat(LAUNCHER.with("CONDOR_COD_CLASS_CACHE", "/dev/null/cache").run("--version"))
        .isEqualTo(LAUNCHER.run("--version"));
  }

  @Test
  @Extended
  void replacesAnArchiveThatWasWrittenTo() throws IOException {
    Exit expected = LAUNCHER.run("--version");
    Path cache = temp.resolve("new"); // No folder's name may be mistaken for the lock.
    Launcher launcher = LAUNCHER.with("CONDOR_COD_CLASS_CACHE", cache);
    ClassArchives.damage(copyArchive(cache));

    assertThat(launcher.run("--version")).isEqualTo(expected);
    launcher.awaitClassArchive();
    assertThat(launcher.run("--version")).isEqualTo(expected);
  }

  @Test
  void deletesAnArchiveThatCrashesTheJvm() throws IOException {
    Path cache = temp.resolve("a cache; 100%p");
    Path archive = copyArchive(cache);
    ClassArchives.damageSilently(archive);

    Exit crash = ClassArchives.crash(LAUNCHER.with("CONDOR_COD_CLASS_CACHE", cache), temp);
    assertThat(crash.err()).contains(archive + " may have been damaged");
    assertThat(archive).doesNotExist();
  }

  /** Copies the tests' class cache, and returns the copy of the archive that the launcher uses. */
  private static Path copyArchive(Path cache) {
    String original = LAUNCHER.variables().get("CONDOR_COD_CLASS_CACHE");
    Launcher telling = LAUNCHER.with("CONDOR_COD_JAVA_OPTS", "-XX:+PrintVMOptions");
    Matcher option =
        Pattern.compile("'SharedArchiveFile=" + Pattern.quote(original) + "(.*)/classes.jsa'")
            .matcher(telling.run("--version").out());
    assertThat(option.find()).isTrue();
    String from = original + option.group(1);
    String to = cache + option.group(1);
    String copy = "mkdir -p \"$1\" && cp -p \"$0\"/* \"$1\"";
    Exit.of(new ProcessBuilder("sh", "-c", copy, from, to)).outOrFail();
    return Path.of(to, "classes.jsa");
  }
}
