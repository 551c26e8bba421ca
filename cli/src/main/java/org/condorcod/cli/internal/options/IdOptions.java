package org.condorcod.cli.internal.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.util.List;
import java.util.Optional;
import org.condorcod.Claim;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;

/** The options that select claims by id. */
public final class IdOptions {
  public static final String VARIABLE = "CONDOR_COD_ID";
  public static final Option ID =
      Option.value(
              "id",
              "ID",
              "The claim's id in single quotes (in cmd.exe, double ones), whole or as a log shows it; or - for stdin."
                  + " The default is $CONDOR_COD_ID.")
          .fromOriginal();
  public static final Option ID_FILE =
      Option.value(
          "id-file", "FILE", "Read one or more ids from this file. This keeps keys out of ps.");
  public static final List<Option> ALL = List.of(ID, ID_FILE);

  private IdOptions() {}

  public static boolean readsStdin(Invocation call) {
    return call.text(ID).orElse("").equals("-") || call.text(ID_FILE).orElse("").equals("-");
  }

  /** Whether an option gives an id. The variable does not count. */
  public static boolean isGiven(Invocation call) {
    return call.has(ID) || call.has(ID_FILE);
  }

  /** The ids that the call gives: at least one. */
  public static List<ClaimId> ids(Invocation call) {
    call.refuseTogether(ID, ID_FILE);
    if (readsStdin(call)) {
      return ClaimId.readAll(call.shell().in(), "standard input");
    }
    if (call.has(ID_FILE)) {
      return ClaimId.readAll(call.path(ID_FILE).orElseThrow());
    }
    if (call.has(ID)) {
      String text = call.text(ID).orElseThrow();
      if (isFile(call, text)) {
        return ClaimId.readAll(call.path(ID).orElseThrow());
      }
      return text.contains("#") || text.isEmpty()
          ? parse(text)
          : parse(text, "Nor is there a file of that name.");
    }
    Optional<String> inherited = call.shell().variable(VARIABLE);
    if (inherited.isEmpty()) {
      throw CommandFailure.usage("You must specify a ClaimID with -id for " + call.name())
          .advise("It can also come from --id-file FILE, or from $" + VARIABLE + ".");
    }
    return parse(inherited.get(), "That id came from $" + VARIABLE + ".");
  }

  /** The output of {@code request --count N --quiet} has one id on each line. */
  private static List<ClaimId> parse(String text) {
    List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
    boolean several = lines.size() > 1 && lines.stream().allMatch(line -> line.startsWith("<"));
    return several
        ? ClaimId.readAll(new ByteArrayInputStream(text.getBytes(UTF_8)), "the list of ids")
        : List.of(ClaimId.parse(text));
  }

  private static List<ClaimId> parse(String text, String hint) {
    try {
      return parse(text);
    } catch (CodException e) {
      throw CommandFailure.of(e).advise(hint);
    }
  }

  /** Every id has a '#', so text without one may be a file name. */
  private static boolean isFile(Invocation call, String text) {
    if (text.isEmpty() || text.contains("#")) {
      return false;
    }
    File file = new File(text);
    File folder = call.shell().directory().toAbsolutePath().toFile();
    return (file.isAbsolute() ? file : new File(folder, text)).exists();
  }

  /**
   * Makes a client for commands that take an id. With {@code -pool} alone, the collector is asked
   * only if the id's own address is not enough. So a collector that is down or out of date does no
   * harm.
   */
  public static CodClient client(Invocation call) {
    CodClient.Builder client = ClientOptions.builder(call);
    if (call.has(TargetOptions.POOL)) {
      client.setting("COLLECTOR_HOST", call.text(TargetOptions.POOL).orElseThrow());
    }
    return client.build();
  }

  public static Claim claim(Invocation call, CodClient cod, ClaimId id) {
    Optional<Target> target = TargetOptions.target(call);
    return target.isPresent() && namesStartd(call) ? cod.claim(id, target.get()) : cod.claim(id);
  }

  public static boolean namesStartd(Invocation call) {
    return call.has(TargetOptions.ADDRESS) || call.has(TargetOptions.NAME);
  }

  public static List<Claim> claims(Invocation call, CodClient cod, List<ClaimId> ids) {
    return ids.stream().map(id -> claim(call, cod, id)).toList();
  }
}
