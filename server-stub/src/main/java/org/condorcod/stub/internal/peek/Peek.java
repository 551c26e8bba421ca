package org.condorcod.stub.internal.peek;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.Value;
import org.condorcod.stub.internal.Version;

/**
 * The answer to one STARTER_PEEK request, with the real starter's oddities (starter.cpp).
 *
 * @param reply the ad that is sent first
 * @param parts the parts of files that follow it
 */
public record Peek(ClassAd reply, List<Part> parts) {
  /** At most {@code limit} bytes of a file, from {@code offset} on. */
  public record Part(Path file, long offset, long limit) {}

  /** An offset that asks for the end of the file, as much as fits. */
  private static final long TAIL = -1;

  /** A file as the request names it. The reply calls it {@code label}. */
  private record Wanted(Expr label, String name, long offset) {}

  /** Works out what to send from that job's scratch folder. */
  public static Peek of(ClassAd request, ClassAd job, Path scratch, Version version)
      throws StarterRefusal {
    List<Wanted> files = wanted(request, job);
    long allowed = request.integer("MaxTransferBytes").orElse(0); // negative for no limit
    long left = allowed;
    List<Part> parts = new ArrayList<>();
    List<Expr> offsets = new ArrayList<>();
    for (Wanted wanted : files) {
      Path file = resolve(scratch, wanted.name());
      long size = file.toFile().length();
      // The real one cuts this size to 32 bits too.
      long offset = wanted.offset() > size ? (int) size : wanted.offset();
      if (offset < 0) {
        offset = allowed < 0 ? 0 : Math.max(0, size - left);
      }
      long limit = allowed < 0 ? Long.MAX_VALUE : Math.min(left, size - offset);
      left -= allowed < 0 ? 0 : limit;
      parts.add(new Part(file, offset, limit));

      // An offset that the starter has changed is always reported.
      boolean asZero =
          version.reportsStdoutOffsetAsZero()
              && wanted.label().equals(Expr.of(0))
              && offset == wanted.offset();
      offsets.add(Expr.of(asZero ? 0 : offset));
    }
    ClassAd reply =
        ClassAd.builder()
            .set("Result", true)
            .set("TransferFiles", list(files.stream().map(Wanted::label)))
            .set("TransferOffsets", list(offsets.stream()))
            .build();
    return new Peek(reply, parts);
  }

  private static List<Wanted> wanted(ClassAd request, ClassAd job) throws StarterRefusal {
    List<Wanted> files = new ArrayList<>();
    List<String> allowed =
        new ArrayList<>(List.of(job.string("TransferOutput").orElse("").split("[,\\s]+", -1)));
    allowed.removeIf(String::isEmpty);
    List<String> streams = List.of("Out", "Err");
    for (String stream : streams) {
      Optional<String> name = job.string(stream);
      name.ifPresent(allowed::add);
      if (name.isPresent() && request.bool(stream).orElse(false)) {
        long offset = request.integer(stream + "Offset").orElse(0);
        files.add(new Wanted(Expr.of(streams.indexOf(stream)), name.get(), offset));
      }
    }
    List<String> sentAsStreams = files.stream().map(Wanted::name).toList();

    // The real one gives the last offset to the first file, and none to the others.
    long offset = TAIL;
    for (Value item : items(request, "TransferOffsets")) {
      offset = item instanceof Value.Int number ? number.value() : offset;
    }
    for (Value item : items(request, "TransferFiles")) {
      if (!(item instanceof Value.Text text)) {
        throw StarterRefusal.lasting("Could not evaluate transfer list.");
      }
      String name = text.value();
      if (!allowed.contains(name)) {
        throw StarterRefusal.lasting("File " + name + " requested but not authorized to be sent.");
      }
      if (!sentAsStreams.contains(name)) {
        files.add(new Wanted(Expr.of(name), name, offset));
      }
      offset = TAIL;
    }
    return files;
  }

  private static Path resolve(Path scratch, String name) throws StarterRefusal {
    String path = name.isEmpty() || name.startsWith("/") ? name : scratch + "/" + name;
    Path real;
    try {
      real = Path.of(path).toRealPath();
    } catch (IOException | InvalidPathException e) {
      String why =
          e instanceof AccessDeniedException
              ? "errno=13, Permission denied"
              : "errno=2, No such file or directory";
      throw StarterRefusal.temporary(
          "Unable to resolve file " + path + " to real path. (" + why + ")");
    }
    if (!real.startsWith(scratch)) {
      throw StarterRefusal.lasting(
          "Invalid symlink or filename (" + real + ") outside sandbox (" + scratch + ")");
    }
    return real;
  }

  private static List<Value> items(ClassAd request, String name) {
    String text = request.expr(name).map(Expr::toString).orElse("undefined");
    return Evaluator.evaluate(text, other -> null, other -> null) instanceof Value.Items list
        ? list.values()
        : List.of();
  }

  private static Expr list(Stream<Expr> items) {
    return Expr.parse(items.map(Expr::toString).collect(joining(",", "{ ", " }")));
  }
}
