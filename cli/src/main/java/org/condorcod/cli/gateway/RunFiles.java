package org.condorcod.cli.gateway;

import com.google.protobuf.ByteString;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.proto.cod.v1.FileChunk;

/**
 * Holds the uploads and downloads of one Run call in a private temporary folder. A caller's paths
 * never lead out of it.
 */
final class RunFiles implements AutoCloseable {
  static final long MAX_UPLOAD_BYTES = 256 << 20;
  static final int MAX_UPLOAD_FILES = 10_000;
  static final int CHUNK_BYTES = 64 << 10;
  private static final int MAX_DEPTH = 64;

  private final Path root;
  private long bytes;
  private int files;
  private String current = "";

  RunFiles() throws IOException {
    root = Files.createTempDirectory("condor_cod-run-");
    Files.createDirectory(uploads());
    Files.createDirectory(downloads());
  }

  Path uploads() {
    return root.resolve("uploads");
  }

  boolean hasUploads() {
    return files > 0;
  }

  Path downloads() {
    return root.resolve("downloads");
  }

  void add(FileChunk chunk) throws IOException {
    Path path = resolve(chunk.getPath());
    boolean continues = chunk.getPath().equals(current) && !chunk.getFolder();
    current = chunk.getFolder() ? "" : chunk.getPath();
    bytes += chunk.getData().size();
    for (Path made = path; !Files.exists(made); made = Objects.requireNonNull(made.getParent())) {
      files++;
    }
    if (bytes > MAX_UPLOAD_BYTES || files > MAX_UPLOAD_FILES) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "The uploads exceed "
              + (MAX_UPLOAD_BYTES >> 20)
              + " MiB or "
              + MAX_UPLOAD_FILES
              + " files and folders.");
    }
    try {
      Files.createDirectories(chunk.getFolder() ? path : Objects.requireNonNull(path.getParent()));
      if (!chunk.getFolder()) {
        var mode = continues ? StandardOpenOption.APPEND : StandardOpenOption.CREATE_NEW;
        Files.write(path, chunk.getData().toByteArray(), mode);
        if (chunk.getExecutable()) {
          path.toFile().setExecutable(true, false);
        }
      }
    } catch (FileSystemException e) {
      throw invalid(chunk.getPath(), "is sent twice, is both a file and a folder, or is too long");
    }
  }

  private Path resolve(String text) {
    try {
      List<String> names = List.of(text.split("/", -1));
      Path path = uploads().resolve(text).normalize();
      if (names.size() > MAX_DEPTH
          || !Collections.disjoint(names, List.of("", ".", ".."))
          || !path.startsWith(uploads())) {
        throw invalid(
            text, "must be a relative path of up to " + MAX_DEPTH + " names, with no '.' or '..'");
      }
      return path;
    } catch (InvalidPathException e) {
      throw invalid(text, "is not a valid file name");
    }
  }

  /** Hands over what was downloaded. Links are left out: they would point into this machine. */
  void sendDownloads(Consumer<FileChunk> out) throws IOException {
    try (Stream<Path> paths = Files.walk(downloads())) {
      for (Iterator<Path> each = paths.skip(1).iterator(); each.hasNext(); ) {
        Path path = each.next();
        String name = downloads().relativize(path).toString().replace(File.separatorChar, '/');
        FileChunk.Builder chunk = FileChunk.newBuilder().setPath(name);
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
          out.accept(chunk.setFolder(true).build());
        } else if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
          sendFile(path, chunk.setExecutable(Files.isExecutable(path)), out);
        }
      }
    }
  }

  private static void sendFile(Path file, FileChunk.Builder chunk, Consumer<FileChunk> out)
      throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] data = in.readNBytes(CHUNK_BYTES);
      do {
        out.accept(chunk.setData(ByteString.copyFrom(data)).build());
        data = in.readNBytes(CHUNK_BYTES);
      } while (data.length > 0);
    }
  }

  private static CodException invalid(String path, String problem) {
    return new CodException(Reason.INVALID_ARGUMENT, "The upload '" + path + "' " + problem + ".");
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
