package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobTest {
  @Test
  void whatWasSetCanBeRead() {
    Job job =
        Job.command("/bin/cat")
            .directory("/d")
            .input("i")
            .output("o")
            .error("e")
            .userLog("l")
            .build();

    assertThat(
            List.of(
                job.executable(),
                job.directory(),
                job.input(),
                job.output(),
                job.error(),
                job.userLog()))
        .map(value -> value.orElseThrow())
        .containsExactly("/bin/cat", "/d", "i", "o", "e", "l");
    assertThat(Job.keyword("NAP").executable()).isEmpty();
  }

  private static final String LONG = "x".repeat(5000);
  private static final String FILE =
      "Cmd = \"/bin/écho\"\nArgs = \"" + LONG + "\"\nIwd = \"/tmp\"\n";
  private static final Job CLEAN =
      Job.of(
          ClassAd.builder().set("Cmd", "/bin/écho").set("Args", LONG).set("Iwd", "/tmp").build());

  @Test
  void argumentsAndEnvironmentAreQuotedAndWinOverTheOldForms() {
    ClassAd ad =
        read("Cmd = \"/bin/sh\"\nArgs = \"old\"\nEnv = \"A=old\"").toBuilder()
            .arguments(List.of("-c", "echo it's \"ok\"", ""))
            .environment(new TreeMap<>(Map.of("A", "x y", "B", "p;q")))
            .build()
            .ad();
    assertThat(ad.string("Arguments")).hasValue("-c 'echo it''s \"ok\"' ''");
    assertThat(ad.string("Environment")).hasValue("'A=x y' B=p;q");
    assertThat(ad.names()).doesNotContain("Args", "Env");

    Job both = read("Cmd=\"a\"\nArguments=\"1\"\nArgs=\"2\"\nEnvironment=\"A=1\"\nEnv=\"B=2\"");
    assertThat(both.arguments()).containsExactly("1");
    assertThat(both.environment()).isEqualTo(Map.of("A", "1"));
  }

  @Test
  void variablesAreAddedToThoseOfTheAd() {
    Job job = read("Cmd = \"a\"\nArgs = \" it's  plain\"\nEnv = \"A=x y; B=1=2;\"");
    assertThat(job.arguments()).containsExactly("it's", "plain");
    assertThat(job.toBuilder().environment(Map.of("C", "")).build().environment())
        .isEqualTo(Map.of("A", "x y", "B", "1=2", "C", ""));
  }

  @Test
  void aCommandBecomesAJobAd() {
    Job job =
        Job.command(List.of("/bin/cat", "-n"))
            .directory("/tmp")
            .input("in")
            .output("out")
            .error("err")
            .userLog("log")
            .id(42, 7)
            .build();
    assertThat(job.ad())
        .isEqualTo(
            ClassAd.parse(
                """
                [Cmd = "/bin/cat"; Arguments = "-n"; Iwd = "/tmp"; In = "in"; Out = "out";
                 Err = "err"; StarterUserLog = "log"; ClusterId = 42; ProcId = 7; HasJobAd = true;
                 JobUniverse = 5; Requirements = TARGET.HasJICLocalStdin == true]
                """));
    assertThat(job).hasToString("Job[/bin/cat]");
  }

  @Test
  void aKeywordNeedsNoJobAd() {
    Job job = Job.keyword("NAP").toBuilder().id(42, -1).requirements(Expr.of(false)).build();
    assertThat(job.keyword()).hasValue("NAP");
    assertThat(job.ad().lines())
        .containsExactly(
            "JobKeyword = \"NAP\"",
            "ClusterId = 42",
            "Requirements = (false) && (TARGET.HasJICLocalConfig == true)");
    assertThat(Job.of(job.ad())).isEqualTo(job);
  }

  @Test
  void aKeywordMayHavePartOfAnAdBesideIt() {
    Job job = Job.builder().read(stream("Args = \"601\"", UTF_8), "job.ad").keyword("NAP").build();
    assertThat(job.ad().bool("HasJobAd")).hasValue(true);
    assertThat(job.arguments()).containsExactly("601");
  }

  @Test
  void anAdCannotChooseTheCommandOrTheClaim() {
    ClassAd ad =
        read("Cmd=\"a\"\nCOMMAND=\"CA_RELEASE_CLAIM\"\nClaimId=\"x\"\nHasJobAd=false").ad();
    assertThat(ad.has("Command") || ad.has("ClaimId")).isFalse();
    assertThat(ad.bool("HasJobAd")).hasValue(true);
  }

  @Test
  void stringsMayBeComputed() {
    Job job = read("Cmd = \"a\"\nN = 3\nArguments = strcat(\"-n \", N)\nOut = formatTime()");
    assertThat(job.arguments()).containsExactly("-n", "3");

    Job.Builder opaque = read("Cmd = \"a\"\nEnvironment = envV1ToV2(\"A=1\")").toBuilder();
    failure(Reason.INVALID_AD, () -> opaque.environment(Map.of("B", "2")));
  }

  @Test
  void whatAStarterPutsUpWithIsTaken() {
    Job job = read("Cmd = \"a\"\nIwd = \".\"\nIn = undefined\nArguments = undefined\nArgs = \"1\"");
    assertThat(job.arguments()).containsExactly("1");
  }

  static Stream<Named<UnaryOperator<String>>> waysToWriteIt() {
    return Stream.of(
        Named.of("CRLF", text -> text.replace("\n", "\r\n")),
        Named.of("CR", text -> text.replace("\n", "\r")),
        Named.of("no last newline", String::strip),
        Named.of("DOS end of file", text -> text + "\032"),
        Named.of("comments", text -> "# it's \"\n\n  // [\n" + text.replace("\n", " # note\n")),
        Named.of("indented", text -> "  " + text.replace("\n", " \n\t")),
        Named.of("tabs", text -> text.replace(" ", "\t")),
        Named.of("no spaces", text -> text.replace(" ", "")),
        Named.of("non-breaking spaces", text -> text.replace(" ", "\u00a0")),
        Named.of("zero-width spaces", text -> text.replace("\n", "\u200b\n\u200e")),
        Named.of("joined files", text -> text.replace("\n", "\n\uFEFF")),
        Named.of("other case", text -> text.replace("Cmd", "cmd").replace("Iwd", "IWD")),
        Named.of("semicolons", text -> text.replace("\n", ";\n")),
        Named.of("blank lines", text -> text.replace("\n", "\n\n")),
        Named.of("a value changed at the end", text -> "Iwd = \"/\"\n\n" + text),
        Named.of(
            "banners", text -> "Dry-Run job(s)\n" + text + ".\n1 job(s) dry-run to cluster 1."),
        Named.of("a list of one", text -> "{\n[" + text.replace("\n", "; ") + "]\n}\n"),
        Named.of("brackets", text -> "# job\n[\n" + text.replace("\n", ";\n") + "]"));
  }

  @ParameterizedTest
  @MethodSource("waysToWriteIt")
  void isTheSameHoweverItIsWritten(UnaryOperator<String> rewrite) {
    assertThat(read(rewrite.apply(FILE))).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void isTheSameInEveryEncoding(Charset charset) {
    assertThat(Job.read(stream(FILE, charset), "job.ad")).isEqualTo(CLEAN);
    assertThat(Job.read(stream("\uFEFF" + FILE, charset), "job.ad")).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      quoteCharacter = '`',
      textBlock =
          """
          executable = /bin/sleep|arguments = 5|queue  -> job.ad is a submit file (see its line 1)
          universe = vanilla|Executable = sleep        -> job.ad is a submit file (see its line 2)
          Cmd = "a"|Queue 3                            -> job.ad is a submit file (see its line 2)
          Cmd = "a"|Executable = 1|Queue = 2|oops      -> job.ad, line 4
          [|{"Cmd": "a"}]                              -> is JSON
          <?xml version="1.0"?>                        -> is XML
          Cmd = "a"|Args = "1"||Cmd = "b"              -> Cmd is on line 1, and again on line 4
          Cmd = "a"|ProcId = 0|.|ProcId = 1|Args = "1" -> more than one job ad
          {[Cmd = "a"],|[Cmd = "b"]}                   -> line 2: it holds more than one ad
          {[Cmd = "a"]                                 -> expected '}'
          `\033[1mCmd\033[0m = "a"`                    -> with colour codes
          `# nothing`                                  -> has no attributes
          Iwd = "/tmp"                                 -> has no Cmd
          Cmd = undefined                              -> has no Cmd
          Cmd = ""                                     -> Cmd is empty
          Cmd = sleep                                  -> Cmd must be a string, but is sleep
          Cmd = '/bin/sleep'                           -> double quotes
          Cmd = "a"|Args = 600                         -> Args must be a string
          Cmd = "a"|Out = out.txt                      -> Out must be a string
          Cmd = "a"|Iwd = "work"                       -> not an absolute path
          Cmd = "a"|Arguments = "it's"                 -> single quote that is not closed
          Cmd = "a"|Environment = "A=x y"              -> NAME=value
          Cmd = "a"|JobUniverse = "vanilla"            -> use 5 (vanilla)
          Cmd = "a"|JobUniverse = 7                    -> JobUniverse = 7
          JobKeyword = "-f"                            -> cannot be a job's keyword
          """)
  void whatCannotStartIsRefused(String lines, String message) {
    assertThat(failure(Reason.INVALID_AD, () -> read(lines.replace('|', '\n'))))
        .hasMessageContaining(message);
  }

  @Test
  void soIsWhatABuilderCannotPassOn() {
    failure(Reason.INVALID_AD, () -> Job.command(List.of()));
    failure(Reason.INVALID_AD, () -> Job.command("a", "\0"));
    failure(Reason.INVALID_AD, () -> Job.command("a").environment(Map.of("A=B", "c")));
    failure(Reason.INVALID_AD, () -> Job.keyword(""));
  }

  @Test
  void oneWarningNamesAllThatIsIgnored() {
    Job job =
        read(
            """
            Cmd = "a"
            transferinput = "in"
            TransferOutput = "out"
            Output = "log"
            RequestMemory = 128
            RequestCpus = 1
            PeriodicHold = false
            OnExitRemove = false
            NumJobStarts = 3
            """);

    assertThat(job.ignoredAttributes())
        .containsExactly(
            "TransferInput", "TransferOutput", "RequestMemory", "OnExitRemove", "Output");
    assertThat(job.warnings())
        .singleElement()
        .asString()
        .contains(job.ignoredAttributes())
        .containsOnlyOnce("Program can upload and download")
        .doesNotContain("StarterUserLog");
    assertThat(CLEAN.warnings()).isEmpty();
  }

  @Test
  void aSecondCmdWithNoGapBeforeItWinsWithAWarning() {
    Job job = read("Cmd = \"a\"\nArgs = \"1\"\n cmd=\"b\"").toBuilder().build();

    assertThat(job.executable()).hasValue("b");
    assertThat(job.warnings())
        .singleElement()
        .asString()
        .contains("job.ad sets Cmd more than once");
    assertThat(read("Cmd = \"a\"\nCmdLine = 1").warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n\u00a0x", "\u2018x\u2019"})
  void pastedSpacesAndQuotesInArgumentsStayTextWithAWarning(String word) {
    Job job = read("Cmd = \"a\"\nArguments = \"" + word + "\"");

    assertThat(job.arguments()).containsExactly(word);
    assertThat(job.warnings()).singleElement().asString().startsWith("Arguments in job.ad has");
    assertThat(Job.command("a", word).build().warnings()).isEmpty();
  }

  @Test
  void sizeIsLimited() {
    String nearly = "'".repeat(Limits.JOB_BYTES / 2 - 100);
    assertThat(Job.command("a", nearly).build().arguments()).containsExactly(nearly);
    failure(Reason.LIMIT_EXCEEDED, () -> Job.command("a", nearly, nearly).build());
    failure(Reason.LIMIT_EXCEEDED, () -> read(FILE + "#".repeat(Limits.JOB_BYTES)));
  }

  private static Job read(String text) {
    return Job.read(stream(text, UTF_8), "job.ad");
  }

  private static InputStream stream(String text, Charset charset) {
    return new ByteArrayInputStream(text.getBytes(charset));
  }

  private static CodException failure(Reason reason, ThrowingCallable call) {
    CodException failure = catchThrowableOfType(CodException.class, call);
    assertThat(failure).isNotNull().extracting(CodException::reason).isEqualTo(reason);
    return failure;
  }
}
