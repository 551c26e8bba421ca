package org.condorcod.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.cli.Launcher;
import org.condorcod.cli.Main;
import org.condorcod.testing.Await;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The script's own logic, in a made-up checkout with stand-ins for Maven and Java. */
@DisabledOnOs(OS.WINDOWS)
class LauncherScriptIT {
  private static final String MAVEN =
      """
      echo noise; echo built >>builds
      until [ ! -e hold ]; do sleep 0.1; done
      [ ! -e broken ] || { echo '[ERROR] a typo'; exit 1; }
      : >cli/target/lib/condor_cod.jar
      """;

  @TempDir Path temp;
  private Path checkout;
  private Path source;
  private Launcher launcher;

  @BeforeEach
  void makeUpACheckout() throws IOException {
    checkout = temp.toRealPath().resolve("a checkout");
    write(checkout.resolve("pom.xml"), "");
    write(checkout.resolve("cli/pom.xml"), "");
    source = write(checkout.resolve("cli/src/main/A.java"), "");
    write(temp.resolve("tools/mvn"), "#!/bin/sh\n" + MAVEN);
    write(temp.resolve("jdk/bin/java"), "#!/bin/sh\nprintf '%s\\n' \"pid $$\" \"$@\"; cat\n");
    write(temp.resolve("jdk/release"), "IMPLEMENTOR=\"A B\"\nJAVA_VERSION=\"17.0.1\"\n");
    String script = Files.readString(Checkout.resolve("bin/condor_cod"));
    launcher =
        Launcher.at(write(checkout.resolve("bin/condor_cod"), script))
            .with("CONDOR_COD_CLASS_CACHE", "")
            .with("JAVA_HOME", temp.resolve("jdk"))
            .with("PATH", temp.resolve("tools") + ":" + System.getenv("PATH"));
  }

  @Test
  void becomesJavaWithItsOwnNameArgumentsAndInput() throws Exception {
    Path link = Files.createSymbolicLink(temp.resolve("condor_cod_release"), launcher.script());
    Process process = new Launcher(link, launcher.variables()).command("a b", "", "*").start();
    try (var input = process.outputWriter(UTF_8)) {
      input.write("the input");
    }
    assertThat(process.inputReader(UTF_8).lines())
        .startsWith("pid " + process.pid())
        .contains("-Dcondor_cod.name=condor_cod_release")
        .endsWith(Main.class.getName(), "a b", "", "*", "the input");
  }

  @Test
  void buildsOnceForTwentyAtATime() throws Exception {
    Path hold = write(checkout.resolve("hold"), "");
    List<Process> processes = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      processes.add(launcher.command().redirectErrorStream(true).start());
    }
    Await.until("the build to begin", () -> Files.exists(checkout.resolve("builds")));
    Files.delete(hold);
    for (Process process : processes) {
      process.getOutputStream().close();
      assertThat(process.inputReader(UTF_8).lines()).startsWith("pid " + process.pid());
    }
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void buildsAgainOnlyWhenASourceIsNewer() throws IOException {
    launcher.run().outOrFail();
    launcher.run().outOrFail();
    assertThat(builds()).isEqualTo(1);

    FileTime built = Files.getLastModifiedTime(checkout.resolve("cli/target/lib/condor_cod.jar"));
    Files.setLastModifiedTime(source, FileTime.from(built.toInstant().plusSeconds(1)));
    launcher.run().outOrFail();
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void showsWhyTheBuildFailedAndRecovers() throws IOException {
    Path broken = write(checkout.resolve("broken"), "");
    Exit failed = launcher.run();
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).contains("the build failed", "a typo");

    Files.delete(broken);
    assertThat(launcher.run().outOrFail()).startsWith("pid");
  }

  @Test
  void breaksTheLockOfAKilledBuild() throws Exception {
    Process dead = new ProcessBuilder("true").start();
    dead.waitFor();
    Path lib = Files.createDirectories(checkout.resolve("cli/target/lib"));
    Files.createSymbolicLink(lib.resolve("build.lock"), Path.of("" + dead.pid()));
    assertThat(launcher.run().outOrFail()).startsWith("pid");
  }

  @Test
  void putsGrpcOnTheClassPathOfServersAlone() {
    assertThat(launcher.run("serve").out()).contains("/grpc/*").doesNotContain("TieredStop");
    assertThat(launcher.run("run", "--", "serve").out()).doesNotContain("grpc");
  }

  @Test
  void saysWhatIsWrongWithJava() throws IOException {
    assertThat(launcher.with("JAVA_HOME", temp).run().err()).contains("found no " + temp);
    write(temp.resolve("jdk/release"), "JAVA_VERSION=\"1.8.0_402\"\n");
    assertThat(launcher.run().err()).contains("is not Java 17 or later, but 1.8.0_402");
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds")).size();
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
