package org.condorcod.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
  @TempDir Path dir;

  @ParameterizedTest
  @MethodSource("org.condorcod.internal.config.Case#all")
  void readsAsHtcondorDoes(Case example) throws IOException {
    Config config = Config.load(example.layOut(dir), Map.of(), "coduser");

    assertThat(example.expected(dir))
        .isNotEmpty()
        .allSatisfy(
            (name, value) -> assertThat(config.get(name).orElse("")).as(name).isEqualTo(value));
    assertThat(config.warnings()).isEmpty();
  }

  @Test
  void needsNoFile() {
    Config config = Config.load(Map.of("CONDOR_CONFIG", "ONLY_ENV", "_CONDOR_A", "1"), Map.of());

    assertThat(config.files()).isEmpty();
    assertThat(config.get("a")).contains("1");
    assertThat(config.origin("A")).contains("the variable _CONDOR_A");
    assertThat(config.integer("COLLECTOR_PORT", 0)).isEqualTo(9618);
    assertThat(config.get("COLLECTOR_HOST")).isEmpty();
  }

  @Test
  void overridesBeatEverything() throws IOException {
    Path file = Files.writeString(dir.resolve("root"), "TOOL.A = file\nB = file");
    Map<String, String> environment = Map.of("CONDOR_CONFIG", file.toString(), "_CONDOR_A", "env");

    Config config = Config.load(environment, Map.of("a", "ours", "B", "$(B) more"));

    assertThat(config.get("A")).contains("ours");
    assertThat(config.get("B")).contains("file more");
  }

  @Test
  void readsTheUsersFileForAllButRoot() throws IOException {
    Path root = Files.writeString(dir.resolve("root"), "\nA = root");
    Path mine = Files.createDirectory(dir.resolve(".condor")).resolve("user_config");
    Files.writeString(mine, "A = mine");
    var environment = Map.of("CONDOR_CONFIG", root.toString(), "HOME", dir.toString());

    assertThat(Config.load(environment, Map.of(), "ann").files()).containsExactly(root, mine);
    assertThat(Config.load(environment, Map.of(), "root").origin("A")).contains(root + ", line 2");
  }

  @Test
  void readsTypedValues() throws IOException {
    Config config = load("L = a,b  c,\nT = True\nF = 1 > 2\nN = 60 * 5\nBAD = maybe");

    assertThat(config.list("L")).containsExactly("a", "b", "c");
    assertThat(config.bool("T", false)).isTrue();
    assertThat(config.bool("F", true)).isFalse();
    assertThat(config.bool("UNSET", true)).isTrue();
    assertThat(config.integer("N", 0)).isEqualTo(300);
    assertFails(() -> config.bool("BAD", true), Reason.INVALID_CONFIG, "BAD", "line 5", "maybe");
    assertFails(() -> config.integer("BAD", 1), Reason.INVALID_CONFIG, "whole number");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "include command : %s",
        "include : %s |",
        "include ifexist command into %1$s.out : %1$s",
        "LOCAL_CONFIG_FILE = %s |"
      })
  void warnsOfACommandAndDoesNotRunIt(String statement) throws IOException {
    Path script = Files.writeString(dir.resolve("script"), "#!/bin/sh\ntouch $0.ran\necho A=1\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();

    Config config = load(statement.formatted(script) + "\nB = 2");

    assertThat(config.warnings()).singleElement().asString().contains("line 1", "was not run");
    assertThat(config.get("A")).isEmpty();
    assertThat(config.get("B")).contains("2");
    assertThat(dir.resolve("script.ran")).doesNotExist();
  }

  @Test
  void warnsOfWhatItCannotKnow() throws IOException {
    Config config =
        load(
            """
            use security : future
            use feature : future(1, 2)
            BIG = $(DETECTED_MEMORY) > 1000
            if $INT(BIG)
              A = 1
            endif
            warning : mind $(SUBSYSTEM)
            export B=1
            CONDOR_HOST = cm # the new one
            NOTE = ticket #4
            """);

    assertThat(config.warnings())
        .satisfiesExactly(
            first -> assertThat(first).contains("line 1", "security : future"),
            second -> assertThat(second).contains("line 4", "taken as false"),
            third -> assertThat(third).contains("line 7", "mind TOOL"),
            fourth -> assertThat(fourth).contains("line 8", "sets export"),
            fifth -> assertThat(fifth).contains("line 9", "part of the value of CONDOR_HOST"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "just words|is not a statement",
        "= 1|is not a statement",
        "A-B = 1|cannot name a setting",
        "if true|no 'endif'",
        "endif|no 'if'",
        "if 1 + 1|is not a condition",
        "if version > new|version >= 24.0",
        "A @=end|'@end'",
        "include maybe : x|ifexist",
        "error : stop here|stop here"
      })
  void namesTheLineOfAFault(String line, String cause) {
    assertFails(() -> load("# fine\n" + line), Reason.INVALID_CONFIG, "root, line 2", cause);
  }

  @Test
  void namesWhoAskedForAMissingFile() {
    Path missing = dir.resolve("missing");
    assertFails(() -> load("include : " + missing), Reason.FILE_ERROR, "line 1", "no such file");
    assertFails(() -> load("LOCAL_CONFIG_FILE=" + missing), Reason.FILE_ERROR, "LOCAL_CONFIG_FILE");
    assertFails(
        () -> Config.load(Map.of("CONDOR_CONFIG", missing.toString()), Map.of()),
        Reason.FILE_ERROR,
        "CONDOR_CONFIG");
  }

  @Test
  void aFaultyValueHarmsOnlyItsReader() throws IOException {
    Config config = load("A = $(B)\nB = $(A)\nC = $INT(words)\nD = $INT(1,%n)\nE = fine");

    assertThat(config.get("E")).contains("fine");
    assertFails(() -> config.get("A"), Reason.INVALID_CONFIG, "line 1", "A -> B -> A");
    assertFails(() -> config.get("C"), Reason.INVALID_CONFIG, "line 3", "needs a number");
    assertFails(() -> config.get("D"), Reason.INVALID_CONFIG, "line 4", "not a format");
  }

  @Test
  void detectedValuesMayNotRestOnThemselves() throws IOException {
    Config config = load("NETWORK_HOSTNAME = $(FULL_HOSTNAME:x)\nRELEASE_DIR = $(CONDOR_VERSION)");

    assertFails(() -> config.get("HOSTNAME"), Reason.INVALID_CONFIG, "circle");
    assertFails(() -> config.get("CONDOR_VERSION"), Reason.INVALID_CONFIG, "circle");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsFilesAsPeopleSaveThem(String charset) throws IOException {
    for (String end : new String[] {"\n", "\r\n", "\r"}) {
      String text = "\uFEFFa\u00a0=\u00a0\u00e9, \\ \n\ttwo\u00a0\nIf True\nB @=X\nb\n@X\nEndIf";
      Path file = dir.resolve("root");
      Files.writeString(file, text.replace("\n", end), Charset.forName(charset));

      Config config = Config.load(Map.of("CONDOR_CONFIG", file.toString()), Map.of());

      assertThat(config.list("A")).containsExactly("\u00e9", "two");
      assertThat(config.get("B")).contains("b");
    }
  }

  @Test
  void refusesWhatIsPastALimit() throws IOException {
    Files.createFile(dir.resolve("a".repeat(40)));
    Path root = dir.resolve("root");
    assertTooMuch("include : " + root, "nests includes");
    assertTooMuch(lines(200, i -> "A" + i + " = $(A" + (i + 1) + ")"), "nests macros");
    assertTooMuch("A0 = " + "$(".repeat(500) + ")".repeat(500), "nests macros");
    assertTooMuch("if true\n".repeat(200), "nests conditionals");
    assertTooMuch("A0 = x\n" + "A0 = $(A0)$(A0)\n".repeat(40), "expands to more");
    assertTooMuch(lines(60, i -> "A" + i + " = $(A" + (i + 1) + ")$(A" + (i + 1) + ")"), "takes");
    assertTooMuch("A0 = " + "$(".repeat(100_000), "takes more");
    assertTooMuch(lines(300_000, i -> "A" + i + "="), "takes more");
    assertTooMuch(
        "LOCAL_CONFIG_DIR = " + dir + "\nLOCAL_CONFIG_DIR_EXCLUDE_REGEXP = (.*){1,40}[!]",
        "takes more");
    assertTooMuch("#".repeat(Limits.CONFIG_FILE_BYTES + 1), "over the limit");
    assertTooMuch(("include : " + dir.resolve("empty") + "\n").repeat(3000), "files");
  }

  @Test
  void anyTextIsReadOrRefused() throws IOException {
    String[] pieces =
        ("A~B~ ~=~\nA=~\nB=~\n~\\~#~:~,~(~)~)~)~$~$(~$(A)~$(B:~1~-2~.~/~\"~%d~%~+=~@=~@~!~TOOL.~\nif ~\nelif "
                + "~\nelse\n~\nendif\n~defined ~version >~use ~security~$INT(~$REAL(~$STRING(~$EVAL(~$ENV("
                + "~$SUBSTR(~$CHOICE(~$RANDOM_CHOICE(~$RANDOM_INTEGER(~$Fdb(~$Fxb(~$Fpnq(~\u0130~9e999")
            .split("~", -1);
    Random random = new Random(1);
    int read = 0;
    for (int i = 0; i < 1_000; i++) {
      StringBuilder text = new StringBuilder("A=");
      random.ints(1 + random.nextInt(10), 0, pieces.length).forEach(n -> text.append(pieces[n]));
      try {
        read += load(text.toString()).list("A").size();
      } catch (CodException e) {
        assertThat(e.reason()).as("%s", text).isEqualTo(Reason.INVALID_CONFIG);
      }
    }
    assertThat(read).isGreaterThan(250);
  }

  @Test
  void readsAHundredTimesTheUsualSize() throws IOException {
    Config config = load(lines(50_000, i -> "NAME_" + i + " = $(BASE)/" + i) + "\nBASE = /b");

    assertThat(config.get("NAME_49999")).contains("/b/49999");
  }

  private void assertTooMuch(String text, String message) {
    assertFails(
        () -> {
          Files.writeString(dir.resolve("empty"), "");
          assertThat(load(text).get("A0")).isNotNull();
        },
        Reason.LIMIT_EXCEEDED,
        message);
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
  }

  private Config load(String text) throws IOException {
    Path file = Files.writeString(dir.resolve("root"), text);
    return Config.load(Map.of("CONDOR_CONFIG", file.toString(), "HOME", dir.toString()), Map.of());
  }

  private static void assertFails(ThrowingCallable call, Reason reason, String... message) {
    assertThatExceptionOfType(CodException.class)
        .isThrownBy(call)
        .withMessageContainingAll(message)
        .satisfies(failure -> assertThat(failure.reason()).isEqualTo(reason));
  }
}
