package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.condorcod.classad.ClassAd;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Text reaches a real job as it was given, through the wire, the startd and the starter. */
class JobIT {
  private static final String SHOW =
      "cat /proc/$$/environ >environ; for word; do printf '%s\\0' \"$word\"; done";

  /** These are sent as plain strings. */
  @ParameterizedTest
  @Versions
  void textOnOneLine(Condor version) throws IOException {
    List<String> words = pairsOfPieces();
    words.removeIf(word -> word.chars().anyMatch(c -> c != '\t' && Character.isISOControl(c)));
    for (String last : List.of("C:\\temp\\", "\\\"")) {
      words.add(last);
      arrivesIntact(version, words);
    }
  }

  /** These are sent inside eval(). */
  @ParameterizedTest
  @Versions
  void textWithLineBreaks(Condor version) throws IOException {
    List<String> words = pairsOfPieces();
    words.add("\"\nCmd = \"/bin/false\"\n\\");
    arrivesIntact(version, words);
  }

  @ParameterizedTest
  @Versions
  void theOlderFormsAreReadAsTheStarterReadsThem(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    Path folder = pool.newFolder();
    Files.writeString(folder.resolve("show"), SHOW);
    Job job =
        Job.of(
            ClassAd.parse(
                """
                Cmd = "/bin/sh"
                Args = "show  it's\t'a b' C:\\new\\"
                Env = "A=x y; B='1'=2;;C="
                """));
    List<String> shown = run(pool, folder, job.toBuilder());
    assertThat(shown).containsExactly("it's", "'a", "b'", "C:\\new\\");
    assertThat(job.arguments()).endsWith(shown.toArray(String[]::new));
    assertThat(environment(folder)).containsAllEntriesOf(job.environment()).containsKeys("A", "B");
  }

  private static List<String> pairsOfPieces() {
    List<String> words = new ArrayList<>(List.of(""));
    for (String first : RoundTripTest.PIECES) {
      words.add(first);
      RoundTripTest.PIECES.forEach(second -> words.add(first + second));
    }
    return words;
  }

  private static void arrivesIntact(Condor version, List<String> words) throws IOException {
    Map<String, String> variables = new LinkedHashMap<>();
    words.forEach(word -> variables.put("V" + variables.size(), word));
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", SHOW, "sh"));
    command.addAll(words);

    Pool pool = Pool.shared(version);
    Path folder = pool.newFolder();
    assertThat(run(pool, folder, Job.command(command).environment(variables))).isEqualTo(words);
    assertThat(environment(folder)).containsAllEntriesOf(variables);
  }

  /** Runs the job to its end, and returns the arguments that it saw. */
  private static List<String> run(Pool pool, Path folder, Job.Builder job) throws IOException {
    try (CodClient cod = Fixtures.client(pool);
        Claim claim = cod.request(Fixtures.anySlot(pool))) {
      claim.activate(job.directory(folder.toString()).output("it's \"out\"\\").build());
      claim.await(Set.of(ClaimState.IDLE), Fixtures.PATIENCE);
    }
    return entries(folder.resolve("it's \"out\"\\"));
  }

  private static Map<String, String> environment(Path folder) throws IOException {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String entry : entries(folder.resolve("environ"))) {
      int equals = entry.indexOf('=');
      variables.put(entry.substring(0, equals), entry.substring(equals + 1));
    }
    return variables;
  }

  private static List<String> entries(Path file) throws IOException {
    List<String> parts = List.of(Files.readString(file, UTF_8).split("\0", -1));
    return parts.subList(0, parts.size() - 1);
  }
}
