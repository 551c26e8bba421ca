package org.condorcod.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.bouncycastle.crypto.Digest;
import org.condorcod.CodClient;
import org.condorcod.cli.StderrLogging;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command's own jar, and the cli jar that is published for other programs. */
class JarsIT {
  private static final String COMMAND_JAR =
      Checkout.resolve("cli/target/lib/condor_cod.jar").toString();

  @TempDir Path temp;

  @Test
  void thePublishedJarLeavesAProgramsLoggingAlone() throws Exception {
    Exit exit =
        log(System.getProperty("published.jar") + File.pathSeparator + home(CodClient.class));
    assertThat(exit.outOrFail()).doesNotContain("condorcod");
    assertThat(exit.err()).contains("a program's own message");
  }

  @Test
  void theCommandsJarInstallsItsLogger() throws IOException {
    assertThat(log(COMMAND_JAR).outOrFail()).isEqualTo(StderrLogging.class.getName());
  }

  @Test
  void bouncyCastlesClassesAreUnchanged() throws Exception {
    try (var ours = new ZipFile(COMMAND_JAR);
        var theirs = new ZipFile(home(Digest.class).toFile())) {
      List<? extends ZipEntry> classes =
          ours.stream().filter(each -> each.getName().matches("org/bouncycastle/.*class")).toList();
      assertThat(classes).isNotEmpty();
      for (ZipEntry entry : classes) {
        assertThat(ours.getInputStream(entry))
            .as(entry.getName())
            .hasBinaryContent(
                theirs.getInputStream(theirs.getEntry(entry.getName())).readAllBytes());
      }
    }
  }

  @Test
  void theCommandsJarHasJschsClassesForNewerJava() throws IOException {
    String source =
        """
        class Program {
          public static void main(String[] args) throws Exception {
            new com.jcraft.jsch.jce.XDH().init("X25519", 32);
            new com.jcraft.jsch.jce.SignatureEd25519().init();
          }
        }
        """;
    run(COMMAND_JAR, source).outOrFail();
  }

  /** Runs a program that logs a message, and prints the class of the JVM's LoggerFinder. */
  private Exit log(String classPath) throws IOException {
    return run(
        classPath,
        """
        class Program {
          public static void main(String[] args) {
            System.getLogger("program").log(System.Logger.Level.INFO, "a program's own message");
            System.out.print(System.LoggerFinder.getLoggerFinder().getClass().getName());
          }
        }
        """);
  }

  private Exit run(String classPath, String source) throws IOException {
    Path program = Files.writeString(temp.resolve("Program.java"), source);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Exit.of(new ProcessBuilder(java, "-cp", classPath, program.toString()));
  }

  private static Path home(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
