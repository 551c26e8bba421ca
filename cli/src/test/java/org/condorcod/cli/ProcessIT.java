package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.condorcod.stub.Fault;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Needs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a process of its own can show: descriptors, signals, terminals and loaded classes. */
class ProcessIT {
  @TempDir Path folder;
  private final StubStartd stub = StubStartd.builder().sharedPort().start();
  private UserShell cod;

  @BeforeEach
  void setUp() {
    cod = new UserShell(folder, TestCli.environmentFor(stub, folder));
  }

  @AfterEach
  void leavesNoClaim() {
    try (stub) {
      assertThat(stub.claims()).isEmpty();
    }
  }

  static List<String> examples() throws IOException {
    String page =
        Files.readString(Checkout.resolve("docs/cli.md"))
            + Files.readString(Checkout.resolve("docs/slots.md"));
    return Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  @ParameterizedTest(name = "example {index}")
  @MethodSource("examples")
  void theManualsExamplesRun(String example) {
    Exit exit = Exit.of(cod.script(example + "wait"));
    assertThat(exit.outOrFail()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--quiet >/dev/full", "--json >&-", "-classad /dev/full"})
  void releasesWhatItCannotDeliver(String rest) {
    Exit exit = Exit.of(cod.script("condor_cod request " + rest));
    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.err()).contains("The claim has been released");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run -- echo hi >/dev/full",
        "run -- echo hi >&-",
        "list --json >/dev/full",
        "doctor >/dev/full",
        "--help >/dev/full"
      })
  void failsIfItsOutputIsLost(String rest) {
    Exit exit = Exit.of(cod.script("condor_cod " + rest));
    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.err()).contains("ERROR: ");
  }

  @Test
  void aFullStderrFailsARunButAClosedOneDoesNot() {
    String run = "condor_cod run -- sh -c 'echo oh >&2' ";
    assertThat(Exit.of(cod.script(run + "2>/dev/full")).status()).isEqualTo(1);
    assertThat(Exit.of(cod.script(run + "2>&-")).status()).isZero();
  }

  @Test
  void aRunEndsQuietlyWhenItsReaderDoes() {
    Exit exit = Exit.of(cod.script("{ condor_cod run -- yes || echo $? >&2; } | head -1"));
    assertThat(exit).isEqualTo(new Exit(0, "y\n", "141\n"));
  }

  @Test
  void aClosedStdinIsNoInput() {
    Exit exit = Exit.of(cod.script("condor_cod run --stdin -- wc -c <&-"));
    assertThat(exit).isEqualTo(new Exit(0, "0\n", ""));
  }

  @Test
  void passesSignalsOnToEveryCopy() throws Exception {
    String job =
        "for s in USR1 USR2 QUIT; do trap \"echo $s\" $s; done; echo ready;"
            + " until [ -e done ]; do sleep 0.1 & wait; done 2>/dev/null";
    Path log = folder.resolve("log");
    Process run =
        cod.command("run", "--count", "2", "sh", "-c", job)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      awaitTwice("ready", log);
      for (String signal : List.of("USR1", "USR2", "QUIT")) {
        send(signal, run);
        awaitTwice(signal, log);
      }
    } finally {
      Files.createFile(folder.resolve("done"));
    }

    assertThat(run.waitFor()).isZero();
    assertThat(Files.readAllLines(log)).hasSize(8);
    assertThat(folder).isDirectoryNotContaining("glob:**/hs_err*");
  }

  private static void awaitTwice(String line, Path log) {
    Await.until(
        line,
        () -> Exit.of(new ProcessBuilder("grep", "-cx", line, log.toString())).out().equals("2\n"));
  }

  private static void send(String signal, Process to) {
    Exit.of(new ProcessBuilder("/bin/sh", "-c", "kill -s " + signal + " " + to.pid())).outOrFail();
  }

  @Test
  void keepsASignalThatComesBeforeTheStart() throws Exception {
    stub.inject(Fault.stall(Fault.Phase.REPLY).on("CA_REQUEST_CLAIM"));
    Process run = cod.command("run", "--json", "sleep", "600").start();
    Await.until("the claim is made", () -> !stub.claims().isEmpty());
    send("USR2", run);
    stub.clearFaults();

    assertThat(TestCli.json(run.inputReader().readLine()).get("exitStatus").asInt()).isEqualTo(140);
    assertThat(run.waitFor()).isEqualTo(140);
  }

  @Test
  void saysWhyJavaCannotStartForARun() {
    Exit exit = Exit.of(cod.script("CONDOR_COD_JAVA_OPTS=-Xmx1k condor_cod run true 2>&1 | cat"));
    assertThat(exit.out()).contains("heap").doesNotContain("<");
  }

  @Test
  void writesThroughADescriptorInsteadOfReplacingItsFile() throws IOException {
    Exit.of(cod.script("{ echo first; condor_cod request --quiet --id-file /dev/stdout; } >>log"))
        .outOrFail();
    assertThat(Files.readAllLines(folder.resolve("log")))
        .containsExactly("first", stub.claims().get(0).id().reveal());
    cod.run("release", "--all").outOrFail();
  }

  @Test
  void releasesAGrantThatComesAfterTerm() throws Exception {
    stub.inject(Fault.stall(Fault.Phase.REPLY).on("CA_REQUEST_CLAIM"));
    Process request = cod.command("request", "--id-file", "id").start();
    Await.until("the claim is made", () -> !stub.claims().isEmpty());
    request.toHandle().destroy();
    Await.until(
        "the signal has been taken",
        () -> hasThread(request, "condor_cod-sig") || !request.isAlive());
    stub.clearFaults();

    assertThat(request.waitFor()).isEqualTo(143);
    assertThat(folder).isDirectoryNotContaining("glob:**/{id,.condor_cod-*}");
  }

  @Test
  @Extended
  void releasesOnTermWhileNobodyReadsItsOutput() throws Exception {
    // More than a pipe holds. Its first byte shows that the write has begun.
    Process request = cod.command("request", "--count", "600", "--json", "-t", "120").start();
    assertThat(request.getInputStream().read()).isEqualTo('{');
    request.toHandle().destroy();

    assertThat(request.waitFor()).isEqualTo(143);
  }

  private static boolean hasThread(Process process, String name) {
    String search = "grep -q " + name + " /proc/" + process.pid() + "/task/*/comm";
    return Exit.of(new ProcessBuilder("/bin/sh", "-c", search)).status() == 0;
  }

  @Test
  @Needs("script")
  void aTerminalGetsColourAndProgress() {
    String inTerminal = "TERM=xterm NO_COLOR= script -qec 'condor_cod %s' /dev/null";
    assertThat(Exit.of(cod.script(inTerminal.formatted("--help"))).outOrFail()).contains("\033[1m");
    assertThat(
            Exit.of(cod.script(inTerminal.formatted("request --count 3 --id-file ids")))
                .outOrFail())
        .contains("Claimed 1 of 3");
    cod.run("release", "--all").outOrFail();
  }

  @Test
  @Needs("script")
  void aTerminalShowsTransfersAndKeepsTheJobsLastLine() {
    String run = "condor_cod run --upload f --download g -- sh -c \"cp f g; printf end\"";
    String script =
        "head -c 2000000 /dev/urandom >f; TERM=xterm script -qec '" + run + "' /dev/null; cmp f g";
    assertThat(Exit.of(cod.script(script)).outOrFail())
        .contains("Uploaded ", " of 1.9 MiB", "Downloaded ")
        .doesNotContain("end\r\033[K");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "condor_cod run -- echo \"$bad\"",
        "condor_cod run --env \"A=$bad\" -- true",
        "A=$bad condor_cod run --env A -- true",
        "mkdir \"$bad\"; cd \"$bad\"; condor_cod run -- true",
        "condor_cod request --id-file \"$bad\""
      })
  void refusesBytesThatJavaWouldChange(String command) {
    String script =
        "export LC_ALL=C.UTF-8; bad=$(printf 'caf\\351'); trap 'cd \"$OLDPWD\"; rm -rf ./caf*' EXIT; ";
    Exit exit = Exit.of(cod.script("cd .; " + script + command));
    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.err()).contains("cannot be passed on unchanged");
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void passesOnARealReplacementCharacter() {
    String script = "LC_ALL=C.UTF-8 condor_cod run -- printf %s \"$(printf '\\357\\277\\275')\"";
    assertThat(Exit.of(cod.script(script)).outOrFail()).isEqualTo("\ufffd");
  }

  @Test
  void loadsOnlyWhatItUses() throws IOException {
    String logged = "CONDOR_COD_JAVA_OPTS=-Xlog:class+load:file=%s condor_cod %s\n";
    Exit.of(
            cod.script(
                logged.formatted("request.log", "request --id-file id")
                    + logged.formatted("release.log", "release --id-file id")
                    + logged.formatted("run.log", "run --stub true")))
        .outOrFail();

    for (String verb : List.of("request", "release", "run")) {
      String classes = Files.readString(folder.resolve(verb + ".log"));
      assertThat(classes.contains("org.condorcod.cli.Main")).isTrue();
      for (String unwanted : List.of("io.grpc", "protobuf", "ListCommand")) {
        assertThat(classes.contains(unwanted)).as("%s loads %s", verb, unwanted).isFalse();
      }
      assertThat(classes.contains("org.condorcod.stub")).isEqualTo(verb.equals("run"));
    }
  }
}
