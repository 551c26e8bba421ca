package org.condorcod.internal.job;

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
import org.condorcod.internal.expr.ChainBalancer;
import org.condorcod.internal.expr.DaemonLoadCheck;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.expr.Names;
import org.condorcod.internal.expr.Node;
import org.condorcod.internal.expr.Parser;
import org.condorcod.internal.expr.Source;
import org.condorcod.internal.expr.Value;
import org.condorcod.internal.text.Limits;

/**
 * Reads a job's ad as the starter will (condor_starter.V6.1/jic_local*.cpp). A startd answers
 * Success even for a job that cannot start, so we refuse such a job before it is sent.
 */
public final class JobAdValidator {
  /** The default universe. */
  public static final int VANILLA = 5;

  private static final int JAVA = 10;
  private static final int LOCAL = 12;

  private static final List<String> STRINGS =
      List.of("Cmd", "Iwd", "In", "Out", "Err", "StarterUserLog", "Owner", "User");

  private JobAdValidator() {}

  /** Returns the ad as it is safe to send. Fails with INVALID_AD, or LIMIT_EXCEEDED. */
  public static ClassAd checked(ClassAd given) {
    checkSize(given);
    ClassAd ad = withSafeExpressions(given);
    for (String name : STRINGS) {
      string(ad, name);
    }
    if (ad.has("JobKeyword")) {
      checkKeyword(string(ad, "JobKeyword").orElse(""));
    } else if (!isSet(ad, "Cmd")) {
      throw invalid(
          "The job has no Cmd. Add a line such as Cmd = \"/bin/sleep\", or name a keyword that the"
              + " startd's configuration defines.");
    }
    if (string(ad, "Cmd").orElse("?").isBlank()) {
      throw invalid("The job's Cmd is empty. Give the path of a program on the execute machine.");
    }
    String directory = string(ad, "Iwd").orElse("/");
    // A relative path starts in a new, empty folder, so only that folder itself can exist.
    if (!isAbsolute(directory) && !directory.equals(".") && !directory.equals("./")) {
      throw invalid(
          "The job's Iwd, '"
              + Source.excerpt(directory)
              + "', is not an absolute path. Give the folder's whole path on the execute machine.");
    }
    checkUniverse(ad);
    arguments(ad);
    environment(ad);
    return ad;
  }

  /**
   * The builder checks one attribute at a time, and does not see those from {@link
   * ClassAd#ofLines}. Strings are not parsed: they may be whole files.
   */
  private static ClassAd withSafeExpressions(ClassAd ad) {
    ClassAd.Builder safe = ad.toBuilder();
    List<Node.Attribute> expressions = new ArrayList<>();
    for (String name : ad.names()) {
      if (ad.string(name).isEmpty()) {
        Expr value = ad.expr(name).orElseThrow();
        safe.set(name, value);
        expressions.add(
            new Node.Attribute(name, ChainBalancer.balance(Parser.value(value.toString()))));
      }
    }
    DaemonLoadCheck.check(expressions);
    return safe.build();
  }

  /** {@code Arguments}, or else the older {@code Args}, which has no quoting. */
  public static List<String> arguments(ClassAd ad) {
    return isSet(ad, "Arguments")
        ? ArgumentQuoting.split(string(ad, "Arguments").orElse(""), "Arguments")
        : tokens(string(ad, "Args").orElse(""), " \t\n\r");
  }

  /** {@code Environment}, or else the older {@code Env} (condor_utils/env.cpp). */
  public static Map<String, String> environment(ClassAd ad) {
    boolean quoted = isSet(ad, "Environment");
    String name = quoted ? "Environment" : "Env";
    String text = string(ad, name).orElse("");
    Map<String, String> variables = new LinkedHashMap<>();
    for (String entry :
        quoted
            ? ArgumentQuoting.split(text, name)
            : tokens(text, ad.string("EnvDelim").orElse(";"))) {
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
                    : "Separate entries with ';'."));
      }
    }
    return variables;
  }

  /** Fails if we cannot read the environment, because replacing it would then lose variables. */
  public static void requireKnownEnvironment(ClassAd ad) {
    String name = isSet(ad, "Environment") ? "Environment" : "Env";
    if (isSet(ad, name) && string(ad, name).isEmpty()) {
      throw invalid(
          "Variables cannot be added to the job's "
              + name
              + ", which only the starter can evaluate. Write it as a plain string.");
    }
  }

  /** The attribute's string. Empty if it is not set, or if only the starter can evaluate it. */
  private static Optional<String> string(ClassAd ad, String name) {
    Optional<String> constant = ad.string(name);
    if (constant.isPresent() || !isSet(ad, name)) {
      return constant;
    }
    String text = ad.expr(name).orElseThrow().toString();
    Value value =
        Evaluator.evaluate(name, n -> ad.expr(n).map(Expr::toString).orElse(null), n -> null);
    if (value instanceof Value.Text string) {
      return Optional.of(string.value());
    } else if (value == Value.Absent.ERROR && text.contains("(")) {
      return Optional.empty(); // it may call a function that HTCondor has and we lack
    }
    throw invalid(
        "The job's "
            + name
            + " must be a string, but is "
            + Source.excerpt(text)
            + ". Put the text in double quotes.");
  }

  private static boolean isSet(ClassAd ad, String name) {
    return ad.string(name).isPresent()
        || !ad.expr(name).map(Expr::toString).orElse("undefined").equals("undefined");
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
    if (ad.names().size() > Limits.JOB_ATTRIBUTES) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "The job's ad is over the limit of "
              + Limits.JOB_ATTRIBUTES
              + " attributes. Pass large data in a file.");
    }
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
