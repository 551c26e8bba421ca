package org.condorcod.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.condorcod.cli.Launcher;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** The tar.gz with its own runtime, inside a pool's root folder, which has no Java. */
@EnabledOnOs(OS.LINUX)
@Extended
class LinuxArchiveIT {
  @TempDir Path temp;

  @ParameterizedTest
  @Versions
  void runsAJobWithoutJavaAndUsesItsClassArchiveAtOnce(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    Path work = pool.newFolder();
    Archive.LINUX.unpackIn(work);
    String script =
        """
        if command -v java; then exit 1; fi
        CONDOR_COD_JAVA_OPTS=-Xlog:class+load:file=loaded condor_cod request --id-file id >&2
        condor_cod_release --id-file id >&2
        JAVA_HOME=/nowhere condor_cod run -- /bin/echo café
        condor_cod run --stub -- /bin/echo stub
        """;
    assertThat(inRoot(pool, work, script).outOrFail()).isEqualTo("café\nstub\n");
    assertThat(pool.claims()).isEmpty();

    List<String> loaded = Files.readAllLines(work.resolve("loaded"));
    assertThat(loaded).anyMatch(line -> line.contains("picocli.CommandLine source: shared"));
    assertThat(loaded).filteredOn(line -> line.contains("jrt:/org.condorcod")).hasSizeLessThan(10);
  }

  /** ssh starts a second JVM, which has no class path here. Only 23's root folder has an ssh. */
  @Test
  void runsACommandBySsh() throws IOException {
    Pool pool = Pool.shared(Condor.V23);
    Path work = pool.newFolder();
    Archive.LINUX.unpackIn(work);
    assertThat(inRoot(pool, work, "condor_cod ssh -- echo hello").outOrFail()).isEqualTo("hello\n");
  }

  /** Each method needs its own parts of the JDK. */
  @Test
  void authenticatesByEachMethod() throws IOException {
    String methods = "SSL IDTOKENS KERBEROS SCITOKENS MUNGE PASSWORD FS_REMOTE";
    try (Pool pool =
        Pool.start(
            Condor.V25,
            "kerberos",
            "scitokens",
            "munge",
            "password",
            "fs-remote",
            "SEC_DEFAULT_AUTHENTICATION_METHODS = FS " + methods,
            "STARTD.SEC_WRITE_AUTHENTICATION_METHODS = " + methods)) {
      Path work = pool.newFolder();
      Archive.LINUX.unpackIn(work);
      String script =
          """
          export CONDOR_COD_SESSION_CACHE=
          export _CONDOR_AUTH_SSL_CLIENT_CERTFILE=../coduser.pem
          export _CONDOR_AUTH_SSL_CLIENT_KEYFILE=../coduser.key
          for method in %s; do
            _CONDOR_SEC_CLIENT_AUTHENTICATION_METHODS=$method condor_cod request --id-file $method
          done
          """;
      inRoot(pool, work, script.formatted(methods)).outOrFail();
      assertThat(pool.claims()).hasSize(7);
    }
  }

  @Test
  void namesAClassArchiveThatCrashesTheJvmAndRunsWithoutIt() throws IOException {
    Path home = Archive.LINUX.unpackIn(temp.toRealPath());
    Path archive = home.resolve("runtime/lib/server/classes.jsa");
    Launcher launcher = Launcher.at(home.resolve("bin/condor_cod"));
    ClassArchives.damage(archive);
    assertThat(ClassArchives.crash(launcher, temp).err()).contains(archive + " may be damaged");

    Files.delete(archive);
    assertThat(launcher.run("--version").outOrFail())
        .contains(System.getProperty("project.version"));
  }

  /** Runs a script as coduser, in the folder where the archive was unpacked. */
  private static Exit inRoot(Pool pool, Path work, String script) throws IOException {
    Files.writeString(work.resolve("script"), script);
    String run = "cd \"$0\"; PATH=$(echo \"$0\"/*/bin):$PATH; exec sh -e script";
    return Exit.of(pool.command("coduser", "sh", "-c", run, work.toString()));
  }
}
