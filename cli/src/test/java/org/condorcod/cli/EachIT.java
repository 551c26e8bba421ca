package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Site;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** {@code run --each}, on pools as sites set them up. */
class EachIT {
  @ParameterizedTest
  @Versions
  void runsEachLineAsTextAndNamesThoseThatFailed(Condor version) {
    var user = new RemoteUser(version);

    Exit exit =
        user.run(
            """
        printf '\\357\\273\\277a b\\r\\n$(x);*\\n\\nbad\\rbad\\n{}' >lines
        printf '#!/bin/sh\\nprintf "%%s\\\\n" "$1" >"out$CONDOR_COD_INDEX"; cp out? out; [ "$1" != "<bad>" ] || exit $CONDOR_COD_INDEX\\n' >job
        chmod +x job
        condor_cod run --each lines --count 2 --upload job --download out -- ./job '<{}>' || echo $?
        cat ?/out
        seq 2 | condor_cod run --each - --json --download f{} -- sh -c ': >f1' sh {} >json || ls 1/f1
        cat json
        """);

    List<String> lines = exit.outOrFail().lines().toList();
    assertThat(lines.subList(0, 8))
        .containsExactly("4", "<a b>", "<$(x);*>", "<>", "<bad>", "<bad>", "<{}>", "1/f1");
    assertThat(TestCli.json(lines.get(8)).get("tasks"))
        .extracting(task -> task.get("line") + " " + task.get("ok") + " " + task.get("exitStatus"))
        .containsExactly("1 true 0", "2 false 0");
    assertThat(exit.err()).contains("2 of 6 lines failed: 4-5", "Cannot download 'f2'");
    assertThat(user.pool().claims()).isEmpty();
  }

  @Test
  void badInputIsRefusedBeforeAnythingIsClaimed() {
    Exit exit =
        new RemoteUser(Condor.V25)
            .run(
                """
        export _CONDOR_COLLECTOR_HOST=
        printf 'a\\n\\377\\n' >latin; printf 'a\\0b\\n' >nul; : >empty
        for file in latin nul absent . empty; do condor_cod run --each $file -- echo {} && echo 0 || echo $?; done
        condor_cod run --each empty -- echo || echo $?
        """);

    assertThat(exit.outOrFail()).isEqualTo("1\n1\n1\n1\n0\n1\n");
    assertThat(exit.err())
        .contains(
            "Line 2 of 'latin' cannot be used. It is not UTF-8",
            "Line 1 of 'nul'",
            "Cannot read the lines of 'absent'",
            "Is a directory",
            "needs {}");
  }

  @Test
  @Extended
  void largeOutputArrivesWholeInASmallHeap() {
    var user = new RemoteUser(Condor.V25);

    Exit exit =
        user.run(
            """
        export CONDOR_COD_JAVA_OPTS=-Xmx64m
        seq 2 | condor_cod run --each - --count 2 -- sh -c 'head -c 100000000 /dev/zero | tr "\\0" {}' >out
        wc -c <out; tr -s 12 <out | wc -c
        yes | { condor_cod run --each - -- echo {} || echo $? >status; } | head -n 1; cat status
                yes | condor_cod run --each - -- echo {} 2>&1 >/dev/full | grep -c "Only these lines"
        """);

    assertThat(exit.outOrFail() + exit.err()).isEqualTo("200000000\n2\ny\n141\n1\n");
    assertThat(user.pool().claims()).isEmpty();
  }

  @ParameterizedTest
  @Extended
  @Versions({"V23, TERM", "V25, KILL"})
  void nothingIsLeftWhenTheClientEnds(Condor version, String signal) throws Exception {
    var user = new RemoteUser(version);
    String nap = "600." + System.nanoTime();
    Process client =
        user.script("exec condor_cod run --each - -lease 8 --count 2 -- sleep {}").start();
    client.outputWriter(UTF_8).append(nap).append('\n').flush();
    Await.until(
        "a task, and a suspended worker",
        () ->
            !Processes.withMarker(nap).isEmpty()
                && user.pool().claims().stream()
                    .anyMatch(claim -> claim.containsValue("Suspended")));

    Exit.of(new ProcessBuilder("kill", "-s", signal, "" + client.pid())).outOrFail();

    assertThat(client.waitFor()).isEqualTo(signal.equals("TERM") ? 143 : 137);
    Await.until(
        "the claims and processes to go",
        () ->
            user.pool().claims().isEmpty()
                && Processes.withMarker(nap).isEmpty()
                && Processes.withMarker(user.pool().startd().replaceAll(".*sock=|>.*", ""))
                    .isEmpty());
  }

  @Test
  @Extended
  void aTaskWhoseMachineIsCutOffRunsOnAnother() throws Exception {
    Launcher.ofCheckout().run("--version").outOrFail(); // The desktop could not build it.
    String nap = "600." + System.nanoTime();
    try (Site site = Site.start()) {
      String script =
          "echo "
              + nap
              + " | condor_cod run --each - --retries 1 -lease 6 -timeout 10 --rank TotalMemory -- sh -c 'uname -n; [ $(uname -n) != e4.pool.test ] || sleep {}' 2>&1";
      Process client = site.desk("alice", script).start();
      Await.until(
          "the task",
          () ->
              Processes.withMarker(nap).stream()
                  .anyMatch(process -> process.info().command().orElse("").endsWith("/sleep")));

      site.link("e4", false);

      List<String> lines = client.inputReader(UTF_8).lines().toList();
      assertThat(lines)
          .anyMatch(line -> line.contains("e4.pool.test was lost"))
          .filteredOn(line -> line.matches("e.\\.pool\\.test"))
          .containsExactly("e3.pool.test");
      assertThat(client.waitFor()).isZero();
    }
  }
}
