package org.condorcod.cli;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Slow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Old scripts run unchanged: each recorded call of the original tool has the same result here. */
@Slow
class OriginalCallsTest {
  /** What we do instead: the status, a piece of the output, and the states of the claims left. */
  private record Instead(int status, String says, List<String> states) {
    Instead(int status, String says, String... states) {
      this(status, says, List.of(states));
    }
  }

  private static final String RELEASED = "State of claim when it was released: \"Idle\"";
  private static final String NEW_CLAIM = "ID of new claim is: ";

  /** The deliberate differences. Each is in the list at the end of docs/cli.md. */
  private static final Map<String, Instead> DIFFERENCES =
      Map.ofEntries(
          entry("request-stray-word", new Instead(1, "'stray' is invalid")),
          entry("request-lease-not-a-number", new Instead(1, "-lease takes whole seconds")),
          entry("request-timeout-mute-peer", new Instead(1, "Attempt to send CA_REQUEST_CLAIM")),
          entry("activate-jobad-bad-line", new Instead(1, "line 1", "Idle")),
          entry(
              "release-malformed-id", new Instead(1, "ERROR: The claim id does not begin", "Idle")),
          entry("release-empty-id", new Instead(1, "ERROR: The claim id is empty", "Idle")),
          entry("activate-unknown-keyword", new Instead(0, "has no setting NOSUCH_Cmd", "Idle")),
          entry("release-addr", new Instead(0, RELEASED)),
          entry("release-name", new Instead(0, RELEASED)),
          entry(
              "delegate_proxy", new Instead(1, "Attempt to send DELEGATE_GSI_CRED_STARTD", "Idle")),
          entry("version", new Instead(0, " $\n$CondorPlatform: ")),
          entry("command-version", new Instead(0, "$CondorVersion: ")),
          entry("double-dash-option", new Instead(0, "Usage: condor_cod request")),
          entry("shared-port-release", new Instead(0, RELEASED)),
          entry("shared-port-activate", new Instead(0, "Successfully sent", "Running")),
          entry("shared-port-release-sock-added-to-id", new Instead(0, RELEASED)),
          entry("shared-port-release-addr", new Instead(0, RELEASED)),
          entry("shared-port-request-addr-without-sock", new Instead(0, NEW_CLAIM, "Idle", "Idle")),
          entry(
              "deactivate-client-gives-up", new Instead(1, "Attempt to send CA_DEACTIVATE_CLAIM")));

  @TempDir Path folder;

  static List<RecordedCall> calls() throws IOException {
    return RecordedCall.all();
  }

  @Test
  void eachDifferenceIsOfARecordedCall() throws IOException {
    assertThat(calls())
        .hasSize(131)
        .extracting(RecordedCall::name)
        .containsAll(DIFFERENCES.keySet());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("calls")
  void mirrors(RecordedCall call) throws IOException {
    try (var scene = new Reenactment(call, folder)) {
      Exit exit = scene.replay();

      Instead instead = DIFFERENCES.get(call.name());
      if (instead != null) {
        assertThat(exit.status()).as("%s", exit).isEqualTo(instead.status());
        assertThat(Reenactment.withoutIds(exit.out() + exit.err())).contains(instead.says());
        awaitStates(scene, instead.states());
        return;
      }
      assertThat(exit.status()).as("%s", exit).isEqualTo(call.exit());
      checkStdout(Reenactment.withoutIds(scene.local(call.text("stdout"))), exit);
      checkStderr(Reenactment.withoutIds(scene.local(call.text("stderr"))), exit);
      checkReplyFile(call);
      scene.stub.advance(Duration.ofSeconds((long) (60 * call.after("seconds_later").asDouble())));
      awaitStates(scene, call.statesAfter());
      if (call.after("job_processes").path(0).asText().startsWith("T")) {
        Await.until(
            "the job is stopped",
            () -> scene.jobProcesses().stream().anyMatch(Processes::isStopped));
      }
    }
  }

  private static void checkStdout(String recorded, Exit exit) {
    if (recorded.startsWith("[the rest of the slot ad]")) {
      ClassAd ad = ClassAd.parse(exit.out());
      assertThat(ad.string("Result")).contains("Success");
      assertThat(exit.err()).contains(ad.string("ClaimId").orElseThrow());
    } else {
      assertThat(Reenactment.withoutIds(exit.out())).isEqualTo(recorded);
    }
  }

  private static void checkStderr(String recorded, Exit exit) {
    String ours = Reenactment.withoutIds(exit.err());
    if (recorded.contains("[usage text]")) {
      assertThat(ours)
          .startsWith(recorded.replace("[usage text]\n", ""))
          .contains("Usage: condor_cod");
    } else if (exit.status() == 0) {
      assertThat(ours).isEqualTo(recorded);
    } else {
      assertThat(ours).startsWith(recorded);
      assertThat(ours.length()).as("an explanation follows").isGreaterThan(recorded.length());
    }
  }

  private void checkReplyFile(RecordedCall call) {
    Path file = folder.resolve("reply.ad");
    String recorded = call.after("files").path("reply.ad").asText("");
    assertThat(Files.exists(file)).isEqualTo(!recorded.isEmpty());
    if (!recorded.isEmpty()) {
      ClassAd theirs = ClassAd.parse(recorded);
      ClassAd ours = ClassAd.read(file);
      for (String name : List.of("Result", "MyType", "LastClaimState")) {
        assertThat(ours.string(name)).as(name).isEqualTo(theirs.string(name));
      }
      if (theirs.has("ClaimId")) {
        assertThat(ClaimId.read(file).isPublic()).isFalse();
      }
      if (call.argv().toString().matches(".*(slot2@|SlotID == 2).*")) {
        assertThat(ours.string("Name")).isEqualTo(theirs.string("Name"));
      }
    }
  }

  private static void awaitStates(Reenactment scene, List<String> states) {
    Await.until(
        "the claims are " + states,
        () ->
            scene.stub.claims().stream()
                .map(claim -> claim.state().toString())
                .toList()
                .equals(states));
  }
}
