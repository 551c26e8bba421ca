package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.Names;
import org.condorcod.internal.expr.Source;
import org.condorcod.internal.expr.Value;
import org.condorcod.internal.text.Limits;

/**
 * Reads a job's ad as the starter will (condor_starter.V6.1/jic_local*.cpp). A startd answers
 * Success to a job that cannot start and says no more, so what can be seen here is refused here.
 */
final class JobAds {
  static final int VANILLA = 5;
  private static final int JAVA = 10;
  private static final int LOCAL = 12;

  private static final List<String> STRINGS =
      List.of("Cmd", "Iwd", "In", "Out", "Err", "StarterUserLog", "Owner", "User");

  private JobAds() {}

  static void check(ClassAd ad) {
    checkSize(ad);
    for (String name : STRINGS) {
      string(ad, name);
    }
    if (ad.has("JobKeyword")) {
      checkKeyword(string(ad, "JobKeyword").orElse(""));
    } else if (!ad.has("Cmd")) {
      throw invalid(
          "The job has no Cmd. Add a line such as Cmd = \"/bin/sleep\", or name a keyword that the"
              + " startd's configuration defines.");
    }
    if (string(ad, "Cmd").orElse("?").isBlank()) {
      throw invalid("The job's Cmd is empty. Give the path of a program on the execute machine.");
    }
    String directory = string(ad, "Iwd").orElse("/");
    if (!isAbsolute(directory)) {
      throw invalid(
          "The job's Iwd, '"
              + Source.excerpt(directory)
              + "', is not an absolute path. Give the folder's whole path on the execute machine.");
    }
    checkUniverse(ad);
    arguments(ad);
    environment(ad);
  }

  /** {@code Arguments}, or else the older {@code Args}, which has no quoting. */
  static List<String> arguments(ClassAd ad) {
    return ad.has("Arguments")
        ? Words.split(string(ad, "Arguments").orElse(""), "Arguments")
        : tokens(string(ad, "Args").orElse(""), " \t\n\r");
  }

  /** {@code Environment}, or else the older {@code Env} (condor_utils/env.cpp). */
  static Map<String, String> environment(ClassAd ad) {
    boolean quoted = ad.has("Environment");
    String name = quoted ? "Environment" : "Env";
    String text = string(ad, name).orElse("");
    Map<String, String> variables = new LinkedHashMap<>();
    for (String entry :
        quoted ? Words.split(text, name) : tokens(text, ad.string("EnvDelim").orElse(";"))) {
      String variable = quoted ? entry : entry.stripLeading();
      int equals = variable.indexOf('=');
      if (equals > 0) {
        variables.put(variable.substring(0, equals), variable.substring(equals + 1));
      } else if (quoted || !variable.isEmpty()) {
        // The entry is not shown: environments hold passwords.
        throw invalid(
            "An entry of the job's "
                + name
                + " is not of the form NAME=value. "
                + (quoted
                    ? "Put one that holds spaces in single quotes: 'A=x y'."
                    : "Part the entries with ';'."));
      }
    }
    return variables;
  }

  /** The attribute's string. Empty if it is absent, or if only the starter can work it out. */
  private static Optional<String> string(ClassAd ad, String name) {
    Value value = value(ad, name);
    if (value instanceof Value.Text text) {
      return Optional.of(text.value());
    } else if (!ad.has(name) || value == Value.Absent.ERROR) {
      return Optional.empty();
    }
    throw invalid(
        "The job's "
            + name
            + " must be a string, but is "
            + Source.excerpt(ad.expr(name).orElseThrow().toString())
            + ". Put the text in double quotes.");
  }

  /** ERROR may mean no more than a function that HTCondor has and we lack. */
  private static Value value(ClassAd ad, String name) {
    Optional<String> constant = ad.string(name);
    if (constant.isPresent()) {
      return new Value.Text(constant.get());
    }
    return ad.has(name)
        ? Evaluator.evaluate(name, n -> ad.expr(n).map(Expr::toString).orElse(null), n -> null)
        : Value.Absent.UNDEFINED;
  }

  private static void checkUniverse(ClassAd ad) {
    long universe = ad.integer("JobUniverse").orElse(ad.has("JobUniverse") ? 0 : VANILLA);
    if (universe != VANILLA && universe != JAVA && universe != LOCAL) {
      throw invalid(
          "A COD job cannot run with JobUniverse = "
              + Source.excerpt(ad.expr("JobUniverse").orElseThrow().toString())
              + ". Leave it out, or use 5 (vanilla), 10 (java) or 12 (local).");
    }
  }

  /** It becomes an argument of the starter, and the start of the names of settings. */
  private static void checkKeyword(String keyword) {
    if (keyword.isEmpty() || !Names.isWord("_" + keyword.replace('.', '_'))) {
      throw invalid(
          "'"
              + Source.excerpt(keyword)
              + "' cannot be a job's keyword. Give the prefix of its settings on the startd, such"
              + " as NAP for NAP_Cmd.");
    }
  }

  private static void checkSize(ClassAd ad) {
    long bytes = 0;
    for (String line : ad.lines()) {
      bytes += line.getBytes(UTF_8).length + 1;
    }
    if (bytes > Limits.JOB_BYTES) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "The job's ad is over the limit of "
              + Limits.JOB_BYTES
              + " bytes. Pass large data in a file.");
    }
  }

  /** The execute machine may run Windows, whatever this one runs. */
  private static boolean isAbsolute(String path) {
    return path.startsWith("/") || path.startsWith("\\") || path.indexOf(':') == 1;
  }

  private static List<String> tokens(String text, String delimiters) {
    List<String> tokens = new ArrayList<>();
    for (StringTokenizer each = new StringTokenizer(text, delimiters); each.hasMoreTokens(); ) {
      tokens.add(each.nextToken());
    }
    return tokens;
  }

  private static CodException invalid(String message) {
    return new CodException(Reason.INVALID_AD, message);
  }
}
