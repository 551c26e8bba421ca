package org.condorcod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.SiteRuns.assertEnded;
import static org.condorcod.SiteRuns.run;
import static org.condorcod.SiteRuns.user;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unlucky uses of {@code run} on an ordinary machine: it works, or it says that it did not. */
class TrustedRunIT {
  private final Pool pool = Pool.shared(Condor.V25, "production");
  private final SiteRuns runs = new SiteRuns();
  private @TempDir Path here;

  @AfterEach
  void noClaimIsLeft() {
    assertThat(pool.claims()).isEmpty();
  }

  /**
   * Whether the write is the last thing that happens is a race, so each kind gets several tries.
   */
  @Test
  void failsIfTheLastWriteDoes() throws IOException {
    try (var full = new FileOutputStream("/dev/full")) {
      OutputStream nowhere = OutputStream.nullOutputStream();
      for (int i = 0; i < 2; i++) {
        for (var broken : List.of(full, new BufferedOutputStream(full), new PrintStream(full))) {
          Program program =
              i == 0
                  ? runs.shell("echo hi").relayingTo(broken, nowhere)
                  : runs.shell("printf hi >&2").relayingTo(nowhere, broken);
          assertThat(run(pool, program).failure().map(CodException::reason))
              .as("writing to a " + broken.getClass().getSimpleName())
              .hasValue(Reason.FILE_ERROR);
        }
      }
    }
  }

  @Test
  void aJobMayOpenUpAndReadTheFolderAboveItsOwn() {
    String read = "chmod -R u+rwX ..; tar cf - .. | wc -c; grep -r x ..";
    String script = "for i in 1 2 3; do { " + read + "; } >/dev/null 2>&1; sleep 1; echo $i; done";
    assertEnded(run(pool, runs.shell(script)), 0);
    assertThat(runs.printed()).isEqualTo("1\n2\n3\n");
  }

  @Test
  void beginsNoReadOfTheInputAfterTheEnd() throws IOException {
    var keyboard = new PipedOutputStream();
    var input = new PipedInputStream(keyboard);
    keyboard.write("first\n".getBytes(UTF_8));
    try (CodClient cod = user(pool).build()) {
      assertEnded(cod.run(anySlot(pool), runs.program("head", "-n", "1").withInput(input)), 0);
      // The first of these ends the read that was waiting, as the Javadoc warns.
      for (String line : List.of("second\n", "third\n")) {
        keyboard.write(line.getBytes(UTF_8));
        keyboard.flush();
        assertEnded(cod.run(anySlot(pool), runs.program("true")), 0);
      }
    }
    keyboard.close();
    assertThat(runs.printed()).isEqualTo("first\n");
    assertThat(new String(input.readAllBytes(), UTF_8)).endsWith("third\n");
  }

  @Test
  void givesTheVariablesOfALoginUnlessTheCallerSetsThem() {
    Program print = runs.program("/usr/bin/printenv", "USER", "LOGNAME", "HOME", "PATH");
    assertEnded(run(pool, print), 0);
    assertThat(runs.printed()).matches("coduser2\ncoduser2\n/tmp\n(.*:)?/usr/bin(:.*)?\n");

    var own = Map.of("USER", "u", "LOGNAME", "l", "HOME", "/h", "PATH", "/p");
    assertEnded(run(pool, print.withEnvironment(own)), 0);
    assertThat(runs.printed()).endsWith("\nu\nl\n/h\n/p\n");
  }

  @Test
  void namesWhatIsWrongWithAScriptsFirstLine() throws IOException {
    assertThat(refusalOf("#!/bin/sh\r\necho hi\r\n")).containsPattern("(?i)CRLF|line end");
    assertThat(refusalOf("#!/usr/bin/env sh\r\necho hi\r\n")).containsPattern("(?i)CRLF|line end");
    assertThat(refusalOf("#! /no/such/python -u\nprint(1)\n")).contains("/no/such/python");
  }

  private String refusalOf(String text) throws IOException {
    Path script = Files.writeString(here.resolve("script"), text);
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));
    Outcome outcome = run(pool, runs.program("./script").uploading(script));
    assertThat(outcome.failure().map(CodException::reason)).hasValue(Reason.JOB_NOT_STARTED);
    return outcome.failure().orElseThrow().getMessage();
  }

  @Test
  void aTimeLimitEndsTheProgramAndKeepsItsWork() {
    String nap = nap();
    Program program =
        runs.shell("trap 'echo bye; exit 5' TERM; echo so far >result; sleep " + nap + " & wait")
            .withTimeLimit(Duration.ofSeconds(3))
            .downloading("result")
            .downloadingInto(here);
    assertReachedItsLimit(run(pool, program), 5);
    assertThat(runs.printed()).isEqualTo("bye\n");
    assertThat(here.resolve("result")).hasContent("so far");

    Program stubborn =
        runs.shell("trap '' TERM; sleep " + nap).withTimeLimit(Duration.ofSeconds(3));
    try (CodClient cod = user(pool).grace(Duration.ofSeconds(1)).build()) {
      assertReachedItsLimit(cod.run(anySlot(pool), stubborn), 137);
    }
    assertThat(sleepers(nap)).isEmpty();
  }

  private static void assertReachedItsLimit(Outcome outcome, int status) {
    CodException failure = outcome.failure().orElseThrow();
    assertThat(failure.reason()).isEqualTo(Reason.TIMEOUT);
    assertThat(failure.detail()).hasValue(Detail.TIME_LIMIT);
    assertThat(outcome.exitStatus()).hasValue(status);
  }

  @Test
  void aDownloadReplacesAPrivateFileWithAPrivateOne() throws IOException {
    var secret = PosixFilePermissions.fromString("rw-------");
    Path key = Files.setPosixFilePermissions(Files.writeString(here.resolve("key"), "old"), secret);
    Program program = runs.shell("umask 077; echo new >key").downloading("key");
    assertEnded(run(pool, program.downloadingInto(here)), 0);
    assertThat(key).hasContent("new");
    assertThat(Files.getPosixFilePermissions(key)).isEqualTo(secret);
  }
}
