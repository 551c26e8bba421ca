package org.condorcod.internal.security.ssl;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;

/**
 * HTCondor's {@code known_hosts} file (ca_utils.cpp). A line is a host, a method, and for SSL a
 * certificate in base64. A {@code !} before the host refuses it. A host's first line decides.
 */
final class KnownHosts {
  /** Replaces the certificate in the line of a host that a trusted authority has signed. */
  static final String BY_AUTHORITY = "@trusted";

  private final File file;

  KnownHosts(File file) {
    this.file = file;
  }

  /** A host's line. */
  record Entry(int line, boolean permitted, String method, String detail) {
    boolean permits(String certificate) {
      return permitted && method.equals("SSL") && detail.equals(certificate);
    }
  }

  Optional<Entry> find(String host) throws SslFailure {
    int number = 0;
    for (String line : (Iterable<String>) read().lines()::iterator) {
      number++;
      String[] words = line.strip().split("\\s+", 4);
      if (words.length >= 3 && (words[0].equals(host) || words[0].equals("!" + host))) {
        return Optional.of(new Entry(number, words[0].equals(host), words[1], words[2]));
      }
    }
    return Optional.empty();
  }

  /** Appends a line in one write, so that it cannot mix with another process's. */
  void add(String host, String certificate) throws SslFailure {
    String before = read();
    String gap = before.isEmpty() || before.endsWith("\n") ? "" : "\n";
    try {
      Path path = file.toPath().toAbsolutePath();
      Path folder = path.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.writeString(path, gap + host + " SSL " + certificate + "\n", CREATE, APPEND);
    } catch (IOException e) {
      throw new SslFailure(
          "the daemon's certificate cannot be recorded in "
              + file
              + ". Set SEC_KNOWN_HOSTS to a file that you can write");
    }
  }

  private String read() throws SslFailure {
    try {
      return file.isFile() ? TextFile.read(file.toPath(), Limits.CREDENTIAL_BYTES) : "";
    } catch (CodException e) {
      throw new SslFailure(e.getMessage());
    }
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
