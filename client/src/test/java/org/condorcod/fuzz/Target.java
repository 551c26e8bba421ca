package org.condorcod.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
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
import org.condorcod.internal.locate.CollectorListFuzzing;
import org.condorcod.internal.run.RunFuzzing;
import org.condorcod.internal.security.auth.MungeFuzzing;
import org.condorcod.internal.security.kerberos.KerberosException;
import org.condorcod.internal.security.kerberos.KerberosFuzzing;
import org.condorcod.internal.security.token.BearerTokenSearch;
import org.condorcod.internal.security.token.KeyFile;
import org.condorcod.internal.security.token.TokenSearch;
import org.condorcod.internal.starter.StarterFuzzing;
import org.condorcod.internal.transfer.TransferFuzzing;

/**
 * The parsers that can be fuzzed. Each may refuse its input with a CodException or a
 * KerberosException. Anything else that it throws is a fault, and so is a value that does not
 * survive being written and read again.
 */
enum Target {
  AD,
  EXPRESSION,
  JOB,
  ID,
  ADDRESS,
  CONFIG,
  TOKEN,
  IDS,
  COLLECTORS,
  SCITOKEN,
  PASSWORD,
  MUNGE,
  KRB5_CONF,
  KRB5_CACHE,
  KRB5_KCM,
  KRB5_MESSAGE,
  STARTER_REPLY,
  ANNOUNCEMENT,
  STATUS,
  RECEIPT,
  DOWNLOADS;

  private static final String SINFUL =
      "<192.0.2.7:9618?addrs=192.0.2.7-9618+[2001-db8--7]-9618&alias=ep.example.org&noUDP"
          + "&CCBID=198.51.100.2:9618#41&PrivAddr=%3c127.0.0.1:9700%3e&PrivNet=lab&sock=startd_7>";

  /** Valid inputs to start from. Each character stands for one byte. */
  List<String> seeds() {
    return switch (this) {
      case AD, JOB ->
          List.of(
              "# job\nCmd = \"C:\\a\\\"\nArguments = \"-c 'it''s \\\"ok\\\"'\"\nEnv = \"A=1;B=2\"",
              "[Cmd = strcat(\"a\\n\", 1); 'Iwd' = \"/\\303\\251\"; Requirements = {[a = .5]}[0].a]",
              "Dry-Run job(s)\nCmd=\"a\"\nProcId=0\nRequestCpus=ProcId+1\n.\n1 job(s) dry-run to x",
              "{\n[Cmd = \"a\"; A = B" + " || B".repeat(70) + "; B = MY.C && eval(\"C\")]\n}");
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
      case IDS ->
          List.of(
              SINFUL + "#1700000000#3#00ff\n<[::1]:9618>#1700000000#5#...\n",
              "{\"claims\":[{\"id\":\"<a:1>#1#2#0f\"},{\"id\":\"<a:1>#1#3#1f\"}]}",
              "12/25/26 09:52:19 no ClaimId (<a:1?CCBID=b:2#1#1>#1#2#...) from <a:1>");
      case COLLECTORS -> List.of("cm.example.org, [::1]:9620?sock=c <192.0.2.7:9618> # ours");
      case SCITOKEN -> {
        String token =
            base64("{\"alg\":\"ES256\",\"kid\":\"k\"}")
                + "."
                + base64("{\"iss\":\"https://issuer.example.org\",\"sub\":\"a\",\"exp\":1e10}")
                + "."
                + base64("x".repeat(64));
        yield List.of(token + "\n", "{\"access_token\": \"" + token + "\", \"expires_in\": 60}");
      }
      case PASSWORD -> List.of("secret\0");
      case MUNGE -> List.of(MungeFuzzing.SEED);
      case KRB5_CONF ->
          List.of("[realms]\nA = {\n kdc = \"k:88\" # main\n}*\n[domain_realm]\n.a.test = A\n");
      case KRB5_CACHE -> List.of(KerberosFuzzing.cacheSeed());
      case KRB5_KCM -> List.of(KerberosFuzzing.kcmSeed());
      case KRB5_MESSAGE -> List.of(KerberosFuzzing.messageSeed());
      case STARTER_REPLY -> List.of(StarterFuzzing.replySeed());
      case ANNOUNCEMENT -> List.of("folder reads found " + SINFUL + "\n");
      case STATUS -> List.of(RunFuzzing.STATUS_SEED);
      case RECEIPT -> List.of(RunFuzzing.RECEIPT_SEED);
      case DOWNLOADS -> List.of(TransferFuzzing.DOWNLOADS_SEED);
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
        case IDS -> ClaimId.readAll(new ByteArrayInputStream(input), "input").forEach(Target::id);
        case COLLECTORS -> {
          return CollectorListFuzzing.hosts(text);
        }
        case KRB5_MESSAGE -> KerberosFuzzing.message(input);
        case STARTER_REPLY -> StarterFuzzing.reply(input);
        case ANNOUNCEMENT -> StarterFuzzing.announcement(input);
        case RECEIPT -> {
          return RunFuzzing.receipt(input);
        }
        case STATUS -> {
          return RunFuzzing.status(input);
        }
        default -> {
          return acceptsFromDisk(input);
        }
      }
      return true;
    } catch (CodException | KerberosException refused) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean acceptsFromDisk(byte[] input) throws IOException {
    try (Scratch scratch = new Scratch()) {
      return switch (this) {
        case SCITOKEN -> hasSciToken(scratch.file(input));
        case PASSWORD -> hasPassword(scratch.file(input));
        case MUNGE -> MungeFuzzing.reply(input, scratch);
        case KRB5_CONF -> KerberosFuzzing.conf(input, scratch);
        case KRB5_CACHE -> KerberosFuzzing.cache(input, scratch);
        case KRB5_KCM -> KerberosFuzzing.kcm(input, scratch);
        case DOWNLOADS -> TransferFuzzing.downloads(input, scratch);
        default -> throw new AssertionError(this + " has no parser");
      };
    }
  }

  private static boolean hasSciToken(String file) {
    var search = new BearerTokenSearch(Scratch.config(Map.of("_CONDOR_SCITOKENS_FILE", file)));
    return search.token().isPresent();
  }

  private static boolean hasPassword(String file) {
    try {
      return KeyFile.password(new File(file)).length > 0;
    } catch (IOException refused) {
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
    same(job.ignoredAttributes(), () -> job.toBuilder().build().ignoredAttributes());
    Job requoted = job.toBuilder().arguments(job.arguments()).environment(Map.of()).build();
    same(job.arguments(), requoted::arguments);
    same(job.environment(), requoted::environment);
  }

  private static void id(ClaimId id) {
    same(id, () -> ClaimId.parse(id.reveal()));
    same(id.publicForm(), () -> ClaimId.parse(id.toString()));
    // A message that quotes the whole id must show no more than the public form does.
    if (!id.isPublic() && !id.toString().equals(id.reveal() + "#...")) {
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
