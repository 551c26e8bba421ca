package org.condorcod.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A real HTCondor pool on loopback, with two slots.
 *
 * <p>Tests run as root, but jobs run as {@code coduser} unless the pool is {@code as-root} or
 * {@code production}, and they see no folder of this machine but {@code /tmp}: give them a {@link
 * #newFolder}.
 *
 * <p>Where pools cannot run, asking for one skips the test, or fails it if {@code CI=true}.
 */
public final class Pool implements AutoCloseable {
  private static final Map<List<?>, Pool> SHARED = new HashMap<>();
  private static final Pattern CLAIM_ATTRIBUTE = Pattern.compile("(COD\\d+)_(\\w+) = (.*)");

  private final Condor version;
  private final Harness harness;
  private final boolean shared;

  private Pool(Condor version, boolean shared, String... confs) {
    this.version = version;
    this.harness = Harness.start("condor-pool", version, confs);
    this.shared = shared;
  }

  /** Returns this JVM's one pool of that version and configuration. Leave no claim on it. */
  public static synchronized Pool shared(Condor version, String... confs) {
    return SHARED.computeIfAbsent(
        List.of(version, List.of(confs)), key -> new Pool(version, true, confs));
  }

  /**
   * Starts a pool for the caller alone. A conf is the name of a file in {@code src/test/pool/conf},
   * or configuration text if it holds {@code =} or a newline.
   */
  public static Pool start(Condor version, String... confs) {
    return new Pool(version, false, confs);
  }

  public Condor version() {
    return version;
  }

  /** Returns the startd's full address, as of now. */
  public String startd() {
    try {
      return Files.readAllLines(dir().resolve("log/.startd_address")).get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the collector's {@code host:port}. */
  public String collector() {
    PoolLogs.inUse(harness.dir());
    return harness.collector();
  }

  /** Returns the folder with the pool's logs, tokens and certificates. */
  public Path dir() {
    PoolLogs.inUse(harness.dir());
    return harness.dir();
  }

  public Path config() {
    return dir().resolve("condor_config");
  }

  /** Returns the token file of {@code coduser}, {@code coduser2} or {@code outsider}. */
  public Path token(String user) {
    return dir().resolve(user + ".token");
  }

  /**
   * Returns the environment of a user of this pool who has no IDTOKEN. With the conf {@code
   * kerberos}, {@code scitokens} or {@code munge}, it names coduser's credential of that kind.
   */
  public Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>();
    environment.put("CONDOR_CONFIG", config().toString());
    environment.put("HOME", dir().resolve("home").toString());
    try {
      for (String line : Files.readAllLines(dir().resolve("vars"))) {
        String[] variable = line.split("=", 2);
        environment.put(variable[0], variable[1]);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Map.copyOf(environment);
  }

  /** Makes a folder that tests and jobs may both write to. It goes with the pool. */
  public Path newFolder() {
    try {
      return Files.setPosixFilePermissions(
          Files.createTempDirectory(dir(), "work"), PosixFilePermissions.fromString("rwxrwxrwx"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs one of HTCondor's tools, or python3, as coduser. Returns stdout, or fails the test. */
  public String run(String... command) {
    return runAs("coduser", command);
  }

  /** Like {@link #run}, as {@code coduser}, {@code coduser2}, {@code outsider} or {@code root}. */
  public String runAs(String user, String... command) {
    return Exit.of(command(user, command)).outOrFail();
  }

  /** Prepares what {@link #runAs} would run, for a command that may fail or must run alongside. */
  public ProcessBuilder command(String user, String... command) {
    PoolLogs.inUse(harness.dir());
    return harness.command(user, command);
  }

  /**
   * Returns the startd's COD claims as {@code condor_status -direct} shows them: for each, its
   * {@code COD<n>_} attributes without that prefix, and strings without their quotes.
   */
  public List<Map<String, String>> claims() {
    List<Map<String, String>> claims = new ArrayList<>();
    for (String slot : run("condor_status", "-direct", startd(), "-long").split("\n\n", -1)) {
      Map<String, Map<String, String>> byPrefix = new LinkedHashMap<>();
      slot.lines()
          .map(CLAIM_ATTRIBUTE::matcher)
          .filter(Matcher::matches)
          .forEach(
              line ->
                  byPrefix
                      .computeIfAbsent(line.group(1), prefix -> new LinkedHashMap<>())
                      .put(line.group(2), line.group(3).replaceAll("^\"(.*)\"$", "$1")));
      claims.addAll(byPrefix.values());
    }
    return claims;
  }

  /** Returns the process of a daemon, such as STARTD, SHARED_PORT or COLLECTOR, if it runs. */
  public Optional<ProcessHandle> daemon(String daemon) {
    Pattern name = Pattern.compile("(\\S*/)?condor_" + daemon.toLowerCase(Locale.ROOT) + " ");
    return harness
        .process()
        .descendants()
        .filter(process -> name.matcher(Processes.commandLine(process)).lookingAt())
        .findFirst();
  }

  /** Kills a daemon, and returns once the master has replaced it and the pool answers again. */
  public void restart(String daemon) {
    ProcessHandle old = daemon(daemon).orElseThrow();
    old.destroyForcibly();
    Await.until("a new " + daemon, () -> daemon(daemon).filter(p -> !p.equals(old)).isPresent());
    Await.until("the startd to answer", () -> showsSlots("-direct", startd()));
    Await.until("the collector to know the startd", this::showsSlots);
  }

  private boolean showsSlots(String... options) {
    List<String> status = new ArrayList<>(List.of("condor_status", "-af", "Name"));
    status.addAll(1, Arrays.asList(options));
    return Exit.of(command("coduser", status.toArray(String[]::new))).out().contains("slot");
  }

  /** Ends the pool's processes and removes its folder. A shared pool ends with the JVM instead. */
  @Override
  public void close() {
    if (!shared && harness.process().isAlive()) {
      PoolLogs.keep(harness.dir());
      harness.stop();
    }
  }

  @Override
  public String toString() {
    return "HTCondor " + version.major();
  }
}
