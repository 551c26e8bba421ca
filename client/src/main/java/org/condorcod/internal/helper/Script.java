package org.condorcod.internal.helper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.condorcod.Job;
import org.condorcod.classad.Expr;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.starter.Announcement;

/**
 * Our shell scripts as jobs. A script travels as an argument, since a site's {@code
 * USER_JOB_WRAPPER} may clear the environment.
 */
public final class Script {
  /** The command that runs the script in its first argument. */
  public static final String BOOTSTRAP = "eval \"$(printf %b \"$1\")\"";

  /** The most bytes that one job's ad carries. In Base64 they leave room for the script. */
  public static final int PAYLOAD_BYTES = 700 << 10;

  private static final String INCLUDE = ". ./";
  private static final String PROLOGUE = "shift\nuserPath=$PATH PATH=/usr/bin:/bin\n";
  private static final Map<String, String> TEXTS = new ConcurrentHashMap<>();

  private Script() {}

  /**
   * A job that runs the script.
   *
   * @param title what a process listing shows, by which other scripts can find this one
   */
  public static Job.Builder job(String name, String title, Object... arguments) {
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", BOOTSTRAP, title, text(name)));
    Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
    return Job.command(command);
  }

  /** The script with all that it includes, as {@link #BOOTSTRAP} takes it. */
  public static String text(String name) {
    return TEXTS.computeIfAbsent(name, key -> escape(PROLOGUE + source(name)));
  }

  /** Lets the starter serve the job's announcement, and these files in its folder. */
  public static Job.Builder serving(Job.Builder job, String folder, List<String> files) {
    StringBuilder names = new StringBuilder(Announcement.FILE);
    files.forEach(file -> names.append(',').append(folder).append('/').append(file));
    return job.set("TransferOutput", Expr.of(names.toString()));
  }

  /** Sends these bytes in the job's ad. Unlike arguments, they reach no log. */
  public static Job.Builder carrying(Job.Builder job, byte[] payload) {
    return job.set("CondorCodData", Expr.of(Base64.getEncoder().encodeToString(payload)));
  }

  /** A name for a job's folder that no other job has. It need not be secret. */
  public static String newFolder() {
    var random = ThreadLocalRandom.current();
    // The time keeps two processes apart whose generators happen to start alike.
    return ".cod-"
        + Long.toUnsignedString(random.nextLong(), 36)
        + Long.toUnsignedString(System.nanoTime(), 36);
  }

  /** Names a claim among the processes of its machine, without its key. */
  public static String keyOf(ClaimId id) {
    return id.sequence() + "." + Integer.toHexString(id.toString().hashCode());
  }

  /** The text in printable ASCII, for {@code printf %b} to undo. An ad cannot carry all text. */
  public static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (byte b : text.getBytes(UTF_8)) {
      if (b >= ' ' && b <= '~' && b != '\\' && b != '"') {
        escaped.append((char) b);
      } else {
        escaped.append("\\0").append(b >> 6 & 3).append(b >> 3 & 7).append(b & 7);
      }
    }
    return escaped.toString();
  }

  /** Without comments and indentation, which the starter would write to its log each time. */
  private static String source(String name) {
    StringBuilder source = new StringBuilder();
    try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(name), name)) {
      for (String line : new String(in.readAllBytes(), UTF_8).split("\n", -1)) {
        String code = line.strip();
        if (code.startsWith(INCLUDE)) {
          source.append(source(code.substring(INCLUDE.length())));
        } else if (!code.isEmpty() && !code.startsWith("#")) {
          source.append(code).append('\n');
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return source.toString();
  }
}
