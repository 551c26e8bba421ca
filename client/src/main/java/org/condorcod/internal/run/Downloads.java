package org.condorcod.internal.run;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Receives one copy's downloads. They go into a hidden folder first, and each is moved into place
 * only if it has arrived whole. The job decides what is sent, so no name from it is trusted.
 */
final class Downloads implements AutoCloseable {
  private static final Log LOG = Log.of(Downloads.class);

  private final List<String> paths;
  private final Path destination;
  private final LongConsumer progress;
  private final DownloadParser parser = new DownloadParser(new Receiver());

  /** Why a download failed, by its index. */
  private final Map<Integer, String> problems = new TreeMap<>();

  private @Nullable Path staging;
  private @Nullable OutputStream file;
  private int current = -1;

  Downloads(List<String> paths, Path destination, LongConsumer progress) {
    this.paths = paths;
    this.destination = destination;
    this.progress = progress;
  }

  void accept(byte[] bytes) {
    parser.accept(bytes);
  }

  /** Moves each whole download into place. Returns a failure that names the others. */
  Optional<CodException> commit() {
    closeFile();
    for (int i = 0; i < paths.size(); i++) {
      if (!parser.isWhole() || i > current) {
        problems.putIfAbsent(i, "the transfer did not complete");
      }
      try {
        if (!problems.containsKey(i)) {
          FileTrees.moveInto(staged(i), destination.resolve(paths.get(i)).normalize());
        }
      } catch (IOException | InvalidPathException e) {
        problems.put(i, FileTrees.describe(e));
      }
    }
    List<String> lines = new ArrayList<>();
    problems.forEach((i, why) -> lines.add("Cannot download '" + paths.get(i) + "': " + why + "."));
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(new CodException(Reason.FILE_ERROR, String.join("\n", lines)));
  }

  @Override
  public void close() {
    closeFile();
    if (staging != null) {
      FileTrees.delete(staging);
    }
  }

  /** On the destination's file system, so that moving a file into place is one step. */
  private Path staged(int index) throws IOException {
    if (staging == null) {
      staging = Files.createTempDirectory(Files.createDirectories(destination), ".condor_cod-");
    }
    return staging.resolve(Integer.toString(index));
  }

  private void closeFile() {
    try (OutputStream open = file) {
      file = null;
      if (open != null) {
        open.flush();
      }
    } catch (IOException e) {
      problems.putIfAbsent(current, FileTrees.describe(e));
    }
  }

  private final class Receiver implements DownloadParser.Receiver {
    @Override
    public void entry(String kind, Optional<String> path) {
      closeFile();
      current += kind.equals("next") ? 1 : 0;
      if (current < 0 || current >= paths.size() || problems.containsKey(current)) {
        return;
      }
      String name = path.orElse("a name that is not UTF-8");
      try {
        switch (kind) {
          case "missing" -> problems.put(current, "the job left no such file or folder");
          case "unreadable" -> problems.put(current, "the job cannot read " + name + " as a file");
          case "skipped" ->
              LOG.warn("Not downloaded, as it is not a file or a real folder: " + name);
          case "folder" -> Files.createDirectory(placeOf(path));
          case "file", "runnable" -> open(placeOf(path), kind.equals("runnable"));
          default -> {}
        }
      } catch (IOException | InvalidPathException e) {
        problems.put(current, FileTrees.describe(e));
      }
    }

    @Override
    public void bytes(byte[] bytes, int offset, int count) {
      try {
        if (file != null && !problems.containsKey(current)) {
          file.write(bytes, offset, count);
        }
      } catch (IOException e) {
        problems.put(current, FileTrees.describe(e));
      }
      progress.accept(count);
    }

    private void open(Path place, boolean runnable) throws IOException {
      file = new FileOutputStream(Files.createFile(place).toFile());
      if (runnable) {
        FileTrees.makeRunnable(place);
      }
    }

    private Path placeOf(Optional<String> sent) throws IOException {
      String root = paths.get(current).equals(".") ? "." : "./" + paths.get(current);
      String path = sent.orElseThrow(() -> new IOException("it holds a name that is not UTF-8"));
      Path top = staged(current);
      if (path.equals(root)) {
        return top;
      } else if (path.startsWith(root + "/")) {
        Path place = top.resolve(path.substring(root.length() + 1)).normalize();
        if (place.startsWith(top.normalize())) {
          return place;
        }
      }
      throw new IOException("the job sent a path outside it");
    }
  }
}
