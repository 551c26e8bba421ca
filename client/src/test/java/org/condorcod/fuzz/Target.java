package org.condorcod.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.id.SessionInfo;
import org.condorcod.internal.config.OneFile;
import org.condorcod.internal.expr.Evaluator;
import org.condorcod.internal.security.token.TokenSearch;

/**
 * The parsers that can be fuzzed. Each may refuse its input with a CodException. Anything else that
 * it throws is a fault, and so is a value that does not survive being written and read again.
 */
enum Target {
  AD,
  EXPRESSION,
  JOB,
  ID,
  ADDRESS,
  CONFIG,
  TOKEN;

  private static final String SINFUL =
      "<192.0.2.7:9618?addrs=192.0.2.7-9618+[2001-db8--7]-9618&alias=ep.example.org&noUDP"
          + "&CCBID=198.51.100.2:9618#41&PrivAddr=%3c127.0.0.1:9700%3e&PrivNet=lab&sock=startd_7>";

  /** Valid inputs to start from. */
  List<String> seeds() {
    return switch (this) {
      case AD, JOB ->
          List.of(
              "# job\nCmd = \"C:\\a\\\"\nArguments = \"-c 'it''s \\\"ok\\\"'\"\nEnv = \"A=1;B=2\"",
              "[Cmd = strcat(\"a\\n\", 1); 'Iwd' = \"/\\303\\251\"; Requirements = {[a = .5]}[0].a]");
      case EXPRESSION ->
          List.of(
              "TARGET.Memory >= 512 && (a ?: 1.5e3) % 2 =!= -1 ? eval(\"\\\"a\\n\\\"\") : ~{1}[0]",
              "regexp(\"^(a|[[:digit:]]+){2}\\b$\", substr(join(\",\", split(\"a b\")), -1), \"i\")");
      case ID ->
          List.of(
              SINFUL + "#1700000000#3#00ff",
              "ClaimId = \"<[::1]:9618>#1700000000#5#[Integrity=\\\"YES\\\";SessionExpires=1700003600;"
                  + "CryptoMethodsList=\\\"AES.3DES\\\";]00ff\"");
      case ADDRESS -> List.of(SINFUL, "[::1]:9618?sock=a");
      case CONFIG ->
          List.of(
              """
              A = 1 \\
                + 2
              TOOL.B = $(A:0) $ENV(VARIABLE) $INT(A) $Fqn(A) $SUBSTR(A,1)
              if version >= 8.1
                use security : strong
              else
                C @=end
                x
                @end
              endif
              """);
      case TOKEN ->
          List.of(
              "# mine\n"
                  + base64("{\"alg\":\"HS256\",\"kid\":\"POOL\"}")
                  + "."
                  + base64("{\"iss\":\"pool\",\"sub\":\"a\\u0040b\",\"exp\":1e10,\"aud\":[{}]}")
                  + "."
                  + base64("x".repeat(32)));
    };
  }

  /** Parses the input, and returns whether it was accepted. */
  boolean accepts(byte[] input) {
    String text = new String(input, UTF_8);
    try {
      switch (this) {
        case AD -> ad(ClassAd.read(new ByteArrayInputStream(input), "input"));
        case EXPRESSION -> expression(text);
        case JOB -> job(Job.read(new ByteArrayInputStream(input), "input"));
        case ID -> id(ClaimId.read(new ByteArrayInputStream(input), "input"));
        case ADDRESS -> address(DaemonAddress.parse(text));
        case CONFIG -> OneFile.read(input);
        case TOKEN -> {
          return hasToken(text);
        }
      }
      return true;
    } catch (CodException refused) {
      return false;
    }
  }

  private static void ad(ClassAd ad) {
    same(ad, () -> ClassAd.parse(String.join("\n", ad.lines())));
    same(ad, () -> ClassAd.ofLines(ad.lines()));
  }

  private static void expression(String text) {
    Evaluator.evaluate(text, name -> name.equals("a") ? text : null, name -> null);
    Expr expr = Expr.parse(text);
    same(expr, () -> Expr.parse(expr.toString()));
  }

  private static void job(Job job) {
    same(job, () -> Job.of(ClassAd.ofLines(job.ad().lines())));
    Job requoted = job.toBuilder().arguments(job.arguments()).environment(Map.of()).build();
    same(job.arguments(), requoted::arguments);
    same(job.environment(), requoted::environment);
  }

  private static void id(ClaimId id) {
    same(id, () -> ClaimId.parse(id.reveal()));
    same(id.publicForm(), () -> ClaimId.parse(id.toString()));
    // A message that quotes the whole id must show no more than the public form does.
    if (!id.isPublic() && !id.reveal().endsWith("#" + id.sequence())) {
      same(true, () -> new CodException(Reason.REFUSED, id.reveal()).getMessage().endsWith("#..."));
    }
    id.session().ifPresent(SessionInfo::expires);
    address(id.address());
  }

  private static void address(DaemonAddress address) {
    same(address, () -> DaemonAddress.parse(address.toString()));
    DaemonAddress moved = address.withSharedPortId("other");
    same("other", () -> moved.sharedPortId().orElseThrow());
    same(address.endpoints(), moved::endpoints);
    same(address.brokers(), moved::brokers);
    same(address.privateAddress().isPresent(), () -> moved.privateAddress().isPresent());
  }

  private static boolean hasToken(String text) {
    TokenSearch search = new TokenSearch("pool", List.of("POOL"), Instant.EPOCH);
    search.look(text, "input");
    return search.found().isPresent();
  }

  /** Once the input has been accepted, a refusal is a fault too. */
  private static void same(Object expected, Supplier<Object> again) {
    Object actual;
    try {
      actual = again.get();
    } catch (CodException e) {
      actual = e;
    }
    if (!expected.equals(actual)) {
      throw new AssertionError(expected + " became " + actual);
    }
  }

  private static String base64(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }
}
