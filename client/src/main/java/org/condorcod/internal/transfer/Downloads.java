package org.condorcod.internal.transfer;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Receives one copy's downloads. They go into a hidden folder first, and each is moved into place
 * only if it has arrived whole. The job decides what is sent, so nothing from it is trusted.
 *
 * <p>For each path that exists, {@code pack} sends the path's own entry, then what it holds, and
 * then an entry that says whether that was all.
 */
public final class Downloads implements AutoCloseable {
  private static final Log LOG = Log.of(Downloads.class);
  private static final String WHOLE = "null";
  private static final String NOT_WHOLE = "zero";

  private final List<String> paths;
  private final Path destination;
  private final LongConsumer progress;
  private final Attributes attributes = new Attributes();

  /** The downloads whose last entry has come, by the index of their path. */
  private final Map<Integer, Download> received = new HashMap<>();

  private String whyMissing = "the transfer did not complete";
  private @Nullable Path staging;
  private @Nullable Download current;
  private int index = -1;
  private boolean closed;

  /**
   * Touches no file yet.
   *
   * @param paths each {@code .} or a relative path with no {@code .} or {@code ..} in it
   * @param progress is given the count of each batch of the files' bytes
   */
  public Downloads(List<String> paths, Path destination, LongConsumer progress) {
    this.paths = paths;
    this.destination = destination;
    this.progress = progress;
  }

  /** Reads the output of {@code pack} to its end. {@link #commit} reports what went wrong. */
  public void unpack(InputStream in) {
    try {
      var tar = new TarReader(in);
      byte[] buffer = new byte[128 << 10];
      for (TarArchiveEntry entry; (entry = tar.next()) != null; ) {
        begin(entry);
        for (int count; (count = tar.read(buffer)) >= 0; ) {
          write(buffer, count);
          progress.accept(count);
        }
        end(entry);
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug(() -> "The downloads broke off: " + Names.shown(e.toString()));
      discardAll();
      drain(in);
    }
  }

  /**
   * Moves each whole download into place. Returns a failure that names the others.
   *
   * @param problems why a path must not arrive, by its index
   */
  public synchronized Optional<CodException> commit(Map<Integer, String> problems) {
    Map<Integer, String> all = new TreeMap<>(problems);
    for (int i = 0; i < paths.size(); i++) {
      Download download = received.get(i);
      Optional<String> problem = download == null ? Optional.of(whyMissing) : download.problem();
      if (problem.isPresent()) {
        all.putIfAbsent(i, problem.get());
      }
    }
    if (staging != null) {
      moveIntoPlace(Objects.requireNonNull(staging.getParent()), all);
    }
    List<String> lines = new ArrayList<>();
    all.forEach(
        (i, why) ->
            lines.add(Names.printable("Cannot download '" + paths.get(i) + "': " + why + ".")));
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(new CodException(Reason.FILE_ERROR, String.join("\n", lines)));
  }

  /** Removes the hidden folder. If {@link #unpack} still runs, it writes no more. */
  @Override
  public synchronized void close() {
    closed = true;
    discardAll();
    if (staging != null) {
      FileTrees.delete(staging);
    }
  }

  private void moveIntoPlace(Path folder, Map<Integer, String> problems) {
    var merge = new Merge(folder, attributes);
    Map<Download, Path> moved = new LinkedHashMap<>();
    for (int i = 0; i < paths.size(); i++) {
      Download download = received.get(i);
      if (download != null && !problems.containsKey(i)) {
        try {
          moved.put(download, download.moveTo(folder.resolve(paths.get(i)).normalize(), merge));
          Optional<String> leftOut = download.leftOut();
          if (leftOut.isPresent()) {
            problems.put(i, leftOut.get());
          }
        } catch (IOException | InvalidPathException e) {
          problems.put(i, FileTrees.describe(e));
        }
      }
    }
    // Only now, since one path may lie in another's folder.
    moved.forEach((download, target) -> download.finishFolders(target, folder));
  }

  private synchronized void begin(TarArchiveEntry entry) throws IOException {
    String name = entry.getName();
    if (closed) {
      throw new IOException("They are no longer wanted");
    } else if (!name.equals(WHOLE) && !name.equals(NOT_WHOLE)) {
      current = current == null ? start(Download.plain(name)) : current;
      current.begin(entry);
    } else if (current != null) {
      if (name.equals(NOT_WHOLE)) {
        current.fail("the job cannot read all of it");
      }
      received.put(index, current);
      current = null;
    }
  }

  private synchronized void write(byte[] bytes, int count) {
    if (current != null) {
      current.write(bytes, count);
    }
  }

  private synchronized void end(TarArchiveEntry entry) {
    if (current != null) {
      current.end(entry);
    }
  }

  /** Starts the next path of this name. The job sends nothing for one that it does not have. */
  private Download start(String root) throws IOException {
    while (++index < paths.size()) {
      if (root.equals(Download.plain("./" + paths.get(index)))) {
        return new Download(root, staging().resolve(Integer.toString(index)), attributes);
      }
    }
    throw new IOException("Nobody asked for " + root);
  }

  /** It is private, and on the destination's file system, so that moving a file is one step. */
  private Path staging() throws IOException {
    try {
      if (staging == null) {
        Path folder =
            Files.isDirectory(destination) ? destination : Files.createDirectories(destination);
        staging = Files.createTempDirectory(folder.toRealPath(), ".condor_cod-");
      }
      return staging;
    } catch (IOException e) {
      whyMissing = FileTrees.describe(e);
      throw e;
    }
  }

  private synchronized void discardAll() {
    if (current != null) {
      current.closeFile();
    }
    current = null;
    received.clear();
  }

  /** The sender must not be left waiting. */
  private static void drain(InputStream in) {
    try {
      in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException | RuntimeException e) {
      LOG.debug(() -> "The rest of the downloads cannot be read: " + e);
    }
  }
}
