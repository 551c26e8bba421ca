package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Log;

/**
 * The files through which {@code run-job.sh} reports, if the execute machine sees them. The job may
 * run under another account, so anyone may write them who knows their random name; and their folder
 * cannot be listed.
 */
final class Spool implements AutoCloseable {
  private static final Log LOG = Log.of(Spool.class);
  private static final List<String> SUFFIXES = List.of("out", "err", "report", "lease");
  private static final int REPORT_BYTES = 64;

  private final Path folder;
  private final String name = UUID.randomUUID().toString();

  private Spool(Path folder) {
    this.folder = folder;
  }

  /** A spool in the working folder; or in the temporary one, if that cannot be written. */
  static Spool in(Path workingFolder) {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    for (Path parent : List.of(workingFolder, temporary)) {
      try {
        return create(parent);
      } catch (IOException e) {
        LOG.debug(() -> "Cannot make files in " + parent);
      }
    }
    throw new CodException(
        Reason.FILE_ERROR,
        "Cannot make files for the job's output in " + workingFolder + " or in " + temporary + ".");
  }

  private static Spool create(Path parent) throws IOException {
    Spool spool = new Spool(Files.createTempDirectory(parent, ".condor_cod-").toAbsolutePath());
    try {
      for (String suffix : SUFFIXES) {
        permit(Files.createFile(spool.file(suffix)), "rw-rw-rw-");
      }
      permit(spool.folder, "rwx--x--x");
      return spool;
    } catch (IOException e) {
      spool.close();
      throw e;
    }
  }

  String prefix() {
    return folder.resolve(name).toString();
  }

  Path file(String suffix) {
    return folder.resolve(name + "." + suffix);
  }

  /** The job's last whole line: empty, {@code started}, its exit status, or why it cannot start. */
  String report() {
    // Not by Files, whose streams fail on an interrupted thread.
    try (var in = new FileInputStream(file("report").toFile())) {
      String text = new String(in.readNBytes(REPORT_BYTES), US_ASCII);
      String whole = text.substring(0, Math.max(0, text.lastIndexOf('\n')));
      return whole.substring(whole.lastIndexOf('\n') + 1);
    } catch (IOException e) {
      return "";
    }
  }

  /** Tells the job that its lease was renewed. */
  void renewed() {
    try (var out = new FileOutputStream(file("lease").toFile())) {
      out.write((System.nanoTime() + "\n").getBytes(US_ASCII));
    } catch (IOException e) {
      LOG.debug(() -> "Cannot tell the job of a renewal: " + e.getClass());
    }
  }

  @Override
  public void close() {
    try {
      for (String suffix : SUFFIXES) {
        Files.deleteIfExists(file(suffix));
      }
      Files.deleteIfExists(folder);
    } catch (IOException e) {
      LOG.warn("Cannot remove " + folder + ": " + e);
    }
  }

  private static void permit(Path path, String permissions) throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }
  }
}
