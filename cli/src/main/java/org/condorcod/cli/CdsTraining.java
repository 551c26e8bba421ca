package org.condorcod.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.condorcod.stub.StubStartd;

/**
 * Runs the usual commands against a stub, so that the launcher can archive the classes that they
 * load. The launcher runs it in an empty folder, which is also {@code HOME} and is named by {@code
 * CONDOR_CONFIG} as holding {@code condor_config}. If a command fails, the archive only lacks some
 * classes.
 */
final class CdsTraining {
  /** A line of each kind that configuration files commonly have. */
  private static final String CONFIG =
      """
      use security : recommended_v9_0
      LOCAL_DIR = $ENV(HOME)
      LOG = $(LOCAL_DIR)
      LOCAL_CONFIG_DIR = $(LOCAL_DIR)/config.d
      if version >= 9.0
        COLLECTOR_HOST = %s
      endif
      """;

  private CdsTraining() {}

  public static void main(String[] args) throws IOException {
    try (StubStartd stub = StubStartd.builder().sharedPort().start()) {
      String startd = stub.address().toString();
      Files.writeString(Path.of("condor_config"), CONFIG.formatted(stub.collector()));
      Files.writeString(Files.createDirectory(Path.of("config.d")).resolve("local"), "A = 1\n");
      Files.writeString(Path.of(".startd_address"), startd + "\n");
      Files.writeString(Path.of("token"), stub.issueToken(stub.user()));
      Files.writeString(Path.of("job"), "Cmd = \"/bin/sleep\"\nArguments = \"9\"\nIwd = \"/\"\n");

      Main.run("request", "-addr", startd, "-classad", "ad", "-lease", "60");
      Main.run("activate", "--id-file", "ad", "-jobad", "job", "--lease", "60");
      for (String verb : new String[] {"suspend", "resume", "renew", "deactivate"}) {
        Main.run(verb, "--id-file", "ad");
      }
      Main.run("release", "-id", "ad");
      Main.run("request", "--id-file", "id", "-requirements", "Cpus > 0", "--json");
      Main.run("release", "--id-file", "id", "--token", "token");
      Main.run("request", "-addr", startd, "--count", "2", "--quiet", "--token", "token");
      Main.run("request", "--count", "2", "--id-file", "ids");
      Main.run("renew", "--id-file", "ids");
      Main.run("release", "--id-file", "ids");
      Main.run("run", "--upload", "job", "--download", "out", "--", "cp", "job", "out");
      Main.run("list", "-pool", stub.collector());
      Main.run("release", "--all", "-addr", startd);
    }
    Main.run("run", "--stub", "--", "/bin/sh", "-c", ":");
    Main.main(new String[] {"--version"});
  }
}
