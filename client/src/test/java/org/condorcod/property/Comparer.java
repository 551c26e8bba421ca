package org.condorcod.property;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Pool;

/** Runs cases in both ways on one pool, a few at a time, and says how the results differ. */
final class Comparer implements AutoCloseable {
  /** What else goes on at the site. */
  enum Trouble {
    NONE,
    PROFILE,
    BACKUP,
    PROFILE_AND_BACKUP
  }

  private final Machine machine;
  private final Pool pool;
  private final Path tool;
  private final CodClient cod;
  private final ExecutorService threads = Executors.newFixedThreadPool(4);

  Comparer(Machine machine, Pool pool) throws IOException {
    this.machine = machine;
    this.pool = pool;
    tool = Files.createDirectory(pool.dir().resolve("run/tools")).resolve("tool");
    try (InputStream text = Comparer.class.getResourceAsStream("tool.pl")) {
      Files.copy(text, tool);
    }
    allowAll(tool);
    allowAll(tool.getParent());
    cod =
        CodClient.builder()
            .environment(pool.environment())
            .tokenFile(pool.token("coduser2"))
            .timeout(Await.PATIENCE)
            .build();
  }

  /** Returns a report for each case that differs. */
  List<String> compare(List<Long> seeds, Trouble trouble) throws Exception {
    boolean awkward = trouble == Trouble.PROFILE || trouble == Trouble.PROFILE_AND_BACKUP;
    boolean read = trouble == Trouble.BACKUP || trouble == Trouble.PROFILE_AND_BACKUP;
    Path profile = pool.dir().resolve("run/profile");
    allowAll(Files.writeString(profile, awkward ? SiteProfile.AWKWARD : SiteProfile.PLAIN));
    List<Callable<Optional<String>>> work = new ArrayList<>();
    seeds.forEach(seed -> work.add(() -> compare(Case.of(seed), trouble)));

    Backup backup = read ? new Backup(pool.dir().resolve("run/execute")) : null;
    try {
      List<String> reports = new ArrayList<>();
      for (Future<Optional<String>> report : threads.invokeAll(work)) {
        report.get().ifPresent(reports::add);
      }
      return reports;
    } finally {
      if (backup != null) {
        backup.stop();
      }
    }
  }

  private Optional<String> compare(Case given, Trouble trouble) throws Exception {
    List<String> differences = differences(given);
    if (differences.isEmpty()) {
      return Optional.empty();
    }
    String title =
        "-Dcod.machine=%s -Dcod.trouble=%s -Dcod.case=%s differs in:\n  %s"
            .formatted(machine, trouble, given.seed(), String.join("\n  ", differences));
    // A long run shows its failures as they come.
    System.err.println(title);
    return Optional.of(title + "\n" + given);
  }

  private List<String> differences(Case given) throws Exception {
    Path folder = pool.newFolder();
    try {
      if (given.upload().isPresent()) {
        var make = new ProcessBuilder("sh", "-c", tool + " make" + given.upload().get());
        Exit.of(make.directory(folder.toFile())).outOrFail();
      }
      var request = ClaimRequest.on(Target.address(DaemonAddress.parse(pool.startd())));
      return DirectRun.of(given, pool, folder)
          .differences(ClientRun.of(given, cod, request, folder));
    } catch (CodException e) {
      return List.of("the call, which threw " + e);
    } catch (TimeoutException e) {
      return List.of("the direct run, which did not end");
    } finally {
      Exit.of(new ProcessBuilder("rm", "-rf", folder.toString())).outOrFail();
    }
  }

  private static void allowAll(Path path) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    cod.close();
  }
}
