package org.condorcod.cli.gateway;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
  private static final int OWNER_ONLY = 0700;
  private static final long LATEST_SECONDS =
      Instant.parse("2201-01-01T00:00:00Z").getEpochSecond() - 1;

  private final Path root;

  /** The mode and time that each upload is to get. A mode may forbid writes, so they come last. */
  private final Map<Path, FileChunk> attributes = new HashMap<>();

  private long bytes;
  private int files;
  private String current = "";

  RunFiles() throws IOException {
    root = Files.createTempDirectory("condor_cod-run-").toRealPath();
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
    checkAttributes(chunk);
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
      }
    } catch (FileSystemException e) {
      throw invalid(chunk.getPath(), "is sent twice, is both a file and a folder, or is too long");
    }
    attributes.merge(
        path,
        chunk.toBuilder().clearData().build(),
        (earlier, later) -> earlier.toBuilder().mergeFrom(later).build());
  }

  private static void checkAttributes(FileChunk chunk) {
    if ((chunk.getMode() & ~0777) != 0) {
      throw invalid(chunk.getPath(), "has a mode that is not from 0 to 0777 in octal");
    }
    Timestamp time = chunk.getModified();
    if (time.getSeconds() < 0
        || time.getSeconds() > LATEST_SECONDS
        || time.getNanos() < 0
        || time.getNanos() > 999_999_999) {
      throw invalid(chunk.getPath(), "has a time that is not from 1970 to 2200");
    }
  }

  /** Gives the uploads their modes and times. The server has to be able to read them still. */
  void finishUploads() throws IOException {
    walk(
        uploads(),
        path -> {
          FileChunk sent = attributes.getOrDefault(path, FileChunk.getDefaultInstance());
          boolean folder = Files.isDirectory(path);
          if (sent.hasModified()) {
            Timestamp time = sent.getModified();
            Files.setLastModifiedTime(
                path, FileTime.from(Instant.ofEpochSecond(time.getSeconds(), time.getNanos())));
          }
          int usual = folder || sent.getExecutable() ? 0755 : 0644;
          FileModes.set(path, sent.hasMode() ? sent.getMode() | (folder ? 0500 : 0400) : usual);
        });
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
    walk(
        downloads(),
        path -> {
          String name = downloads().relativize(path).toString().replace(File.separatorChar, '/');
          Instant time = Files.getLastModifiedTime(path).toInstant();
          FileChunk.Builder chunk = FileChunk.newBuilder().setPath(name);
          chunk.getModifiedBuilder().setSeconds(time.getEpochSecond()).setNanos(time.getNano());
          FileModes.of(path).ifPresent(chunk::setMode);
          if (Files.isDirectory(path)) {
            FileModes.set(path, OWNER_ONLY);
            out.accept(chunk.setFolder(true).build());
          } else {
            chunk.setExecutable(Files.isExecutable(path));
            FileModes.set(path, OWNER_ONLY);
            sendFile(path, chunk, out);
          }
        });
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

  /** The failure, with each file named as the caller knows it. */
  CodException withoutOwnPaths(CodException failure) {
    String message = failure.getMessage();
    for (Path own : List.of(uploads().resolve("."), uploads(), downloads(), root)) {
      message = message.replace(own + File.separator, "").replace(own.toString(), ".");
    }
    var plain =
        new CodException(failure.reason(), message, failure).withClaimsLeft(failure.claimsLeft());
    plain = failure.startd().map(plain::withStartd).orElse(plain);
    return failure.daemonMessage().map(plain::withDaemonMessage).orElse(plain);
  }

  private interface Visitor {
    void visit(Path path) throws IOException;
  }

  /** Visits the files and folders inside, but no link. A folder is visited before it is opened. */
  private static void walk(Path folder, Visitor visitor) throws IOException {
    for (Path path : list(folder)) {
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        visitor.visit(path);
        walk(path, visitor);
      } else if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
        visitor.visit(path);
      }
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.toList();
    }
  }

  @Override
  public void close() throws IOException {
    delete(root);
  }

  private static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      FileModes.set(path, OWNER_ONLY);
      for (Path inside : list(path)) {
        delete(inside);
      }
    }
    Files.delete(path);
  }
}
