package org.condorcod.internal.run;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.TransferListener;

/** A command line, with its folder, streams and files. */
public record ProgramSpec(
    List<String> command,
    Map<String, String> environment,
    Folder folder,
    Streams streams,
    Transfers transfers) {

  /** A folder, and when the program runs in it instead of its scratch folder. */
  public record Folder(Path path, Rule rule) {
    /** What the execute machine must have at that path. */
    public enum Rule {
      IF_PRESENT,
      IF_SHARED,
      NEVER
    }
  }

  /** The standard streams. */
  public record Streams(Optional<InputStream> in, OutputStream out, OutputStream err) {}

  /** The files that go to the job, and those that come back into {@code destination}. */
  public record Transfers(
      List<Path> uploads, List<String> downloads, Path destination, TransferListener listener) {
    boolean isEmpty() {
      return uploads.isEmpty() && downloads.isEmpty();
    }
  }

  /** A program with no files, which runs in its scratch folder and writes only to this stream. */
  public static ProgramSpec inScratchFolder(List<String> command, OutputStream out) {
    Path here = Path.of("").toAbsolutePath();
    return new ProgramSpec(
        command,
        Map.of(),
        new Folder(here, Folder.Rule.NEVER),
        new Streams(Optional.empty(), out, OutputStream.nullOutputStream()),
        new Transfers(List.of(), List.of(), here, new TransferListener() {}));
  }

  public ProgramSpec with(Map<String, String> other) {
    return new ProgramSpec(command, other, folder, streams, transfers);
  }

  public ProgramSpec with(Folder other) {
    return new ProgramSpec(command, environment, other, streams, transfers);
  }

  public ProgramSpec with(Streams other) {
    return new ProgramSpec(command, environment, folder, other, transfers);
  }

  public ProgramSpec with(Transfers other) {
    return new ProgramSpec(command, environment, folder, streams, other);
  }
}
