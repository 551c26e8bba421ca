package org.condorcod.internal.security.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.BufferUnderflowException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.condorcod.internal.config.Config;

/**
 * MIT's own programs, which know every kind of cache, every path between realms, and how the site's
 * KDCs fail over.
 */
record KerberosTools(Config config) {
  /** From the cache's name to its first ticket. The later lines change as the cache grows. */
  private static final int LOGIN_LINES = 5;

  /** Text that changes with each kinit, if kvno is installed and klist finds a cache. */
  Optional<String> login() {
    try {
      return find("kvno").isEmpty()
          ? Optional.empty()
          : Optional.of(
              run(
                  "klist",
                  folder -> List.of(),
                  (output, folder) ->
                      output.lines().limit(LOGIN_LINES).collect(Collectors.joining("\n"))));
    } catch (KerberosException noTicket) {
      return Optional.empty();
    }
  }

  boolean hasKvno() {
    return find("kvno").isPresent();
  }

  /** Has kvno write the service's ticket to a file of ours. The user's cache stays as it is. */
  Ticket ticket(String service, String host) throws KerberosException {
    return run(
        "kvno",
        folder ->
            List.of(
                "--no-store",
                "--out-cache",
                "FILE:" + folder.resolve("ticket"),
                "-S",
                service,
                "--",
                host),
        (output, folder) ->
            CredentialCache.fromFile("the file of kvno", folder.resolve("ticket"))
                .tickets()
                .stream()
                .filter(
                    ticket ->
                        ticket.service().parts().stream().findFirst().equals(Optional.of(service)))
                .findFirst()
                .orElseThrow(() -> new IOException("it wrote no ticket")));
  }

  private interface Reader<T> {
    T read(String output, Path folder) throws IOException;
  }

  /** Runs the program with a private folder. An interrupt, as at the deadline, kills it. */
  private <T> T run(String name, Function<Path, List<String>> arguments, Reader<T> reader)
      throws KerberosException {
    Path folder = null;
    try {
      List<String> command =
          new ArrayList<>(
              List.of(
                  find(name).orElseThrow(() -> new IOException("it is not on PATH")).getPath()));
      folder = Files.createTempDirectory("condor_cod-kerberos-");
      command.addAll(arguments.apply(folder));
      Path log = folder.resolve("output");
      var builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.environment().clear();
      builder.environment().putAll(config.environment());
      int status = await(builder.start());
      String output = new String(Files.readAllBytes(log), UTF_8).strip();
      if (status != 0) {
        throw new IOException(
            output
                .lines()
                .findFirst()
                .orElse("it failed")
                .replaceFirst("^" + name + ": ", "")
                .replaceAll("\\p{Cc}", "?"));
      }
      return reader.read(output, folder);
    } catch (IOException | BufferUnderflowException e) {
      throw new KerberosException(name + " failed: " + e.getMessage());
    } finally {
      FileUtils.deleteQuietly(folder == null ? null : folder.toFile());
    }
  }

  private static int await(Process process) throws IOException {
    try {
      process.getOutputStream().close();
      return process.waitFor();
    } catch (InterruptedException e) {
      process.destroyForcibly().onExit().join();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("it took too long");
    }
  }

  private Optional<File> find(String name) {
    return Arrays.stream(config.environment("PATH").orElse("").split(File.pathSeparator, -1))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> new File(folder, name))
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .findFirst();
  }
}
