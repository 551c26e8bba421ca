package org.condorcod.internal.helper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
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
 * One of our shell scripts, with its named arguments. Each begins in {@code start.sh}. A script
 * travels as an argument, since a site's {@code USER_JOB_WRAPPER} may clear the environment.
 */
public final class Script {
  /** The command that runs the script in its first argument. */
  public static final String BOOTSTRAP = "eval \"$(printf %b \"$1\")\"";

  /** The most bytes that one job's ad carries. In Base64 they leave room for the script. */
  public static final int PAYLOAD_BYTES = 700 << 10;

  /** The attribute for the bytes that a job is to deliver or unpack. */
  public static final String DATA = "CondorCodData";

  /** The attribute by which a helper finds a job whose starter it cannot see. */
  public static final String KEY = "CondorCodKey";

  private static final String INCLUDE = ". ./";
  private static final Map<String, String> TEXTS = new ConcurrentHashMap<>();

  private final String name;
  private final List<String> arguments = new ArrayList<>();
  private String title = "condor_cod-helper";

  private Script(String name) {
    this.name = name;
  }

  public static Script named(String name) {
    return new Script(name);
  }

  /** Sets what a process listing shows, by which other scripts can find this one. */
  public Script titled(String text) {
    title = text;
    return this;
  }

  /** Adds an argument, which the script gets as a variable. */
  public Script with(String variable, Object value) {
    arguments.add(variable + "=" + value);
    return this;
  }

  /** A job that runs the script. It finds the site's environment in the file {@code .cod-env}. */
  public Job.Builder job() {
    List<String> command = new ArrayList<>(shell("start.sh"));
    command.add(".cod-env");
    command.addAll(arguments);
    command.addAll(shell(name));
    return Job.command(command);
  }

  /** A command for a job's sshd, which splits its command into words and then evaluates those. */
  public String asShellCommand() {
    String text = Base64.getEncoder().encodeToString(source(name).getBytes(UTF_8));
    return "exec /usr/bin/env -i PATH=/usr/bin:/bin LC_ALL=C "
        + String.join(" ", arguments)
        + (" /bin/sh -c 'eval \"$(echo " + text + " | base64 -d)\"' " + title);
  }

  /** The script as the command of a program, which needs nothing of the site's environment. */
  public List<String> asProgram() {
    List<String> command =
        new ArrayList<>(List.of("/usr/bin/env", "-i", "PATH=/usr/bin:/bin", "LC_ALL=C"));
    command.addAll(arguments);
    command.addAll(shell(name));
    return command;
  }

  /** The script with all that it includes, as {@link #BOOTSTRAP} takes it. */
  public static String text(String name) {
    return TEXTS.computeIfAbsent(name, key -> escape(source(name)));
  }

  private List<String> shell(String script) {
    return List.of("/bin/sh", "-c", BOOTSTRAP, title, text(script));
  }

  /** Lets the starter serve the job's announcement, and these files in its folder. */
  public static Job.Builder serving(Job.Builder job, String folder, List<String> files) {
    StringBuilder names = new StringBuilder(Announcement.FILE);
    files.forEach(file -> names.append(',').append(folder).append('/').append(file));
    return job.set("TransferOutput", Expr.of(names.toString()));
  }

  /** Sends these bytes in the job's ad. Unlike arguments, they reach no log. */
  public static Job.Builder carrying(Job.Builder job, String attribute, byte[] payload) {
    return job.set(attribute, Expr.of(Base64.getEncoder().encodeToString(payload)));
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
