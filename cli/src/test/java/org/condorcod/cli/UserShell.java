package org.condorcod.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Exit;

/** Runs bin/condor_cod as processes of their own, in a folder that is also their cache. */
record UserShell(Path folder, Map<String, String> environment) {
  private static final Path BIN = Checkout.resolve("bin");

  Exit run(String... args) {
    return Exit.of(command(args));
  }

  ProcessBuilder command(String... args) {
    List<String> command = new ArrayList<>(List.of(BIN.resolve("condor_cod").toString()));
    command.addAll(List.of(args));
    return prepared(command);
  }

  /** A script that finds condor_cod on its PATH, and stops at the first failure. */
  ProcessBuilder script(String text) {
    return prepared(List.of("/bin/sh", "-e", "-c", text));
  }

  private ProcessBuilder prepared(List<String> command) {
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    Map<String, String> variables = builder.environment();
    variables.keySet().removeIf(name -> name.contains("CONDOR_"));
    variables.put("PATH", BIN + File.pathSeparator + variables.get("PATH"));
    variables.putAll(Launcher.ofCheckout().variables());
    variables.put(ClientOptions.SESSION_CACHE, folder.resolve("sessions").toString());
    variables.putAll(environment);
    return builder;
  }
}
