package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.condorcod.testing.Extended;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Too slow for the quick check: it starts 200 jobs. */
@Extended
class ManyProgramsIT {
  private final @AutoClose Sleeper sleeper = new Sleeper();
  private final @AutoClose StubStartd stub = StubStartd.builder().slots(50).sharedPort().start();
  private final @AutoClose CodClient cod = stub.client().timeout(Await.PATIENCE).build();

  @Test
  void twoHundredHandlesNeedAtMost64Threads() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    ClaimRequest request =
        ClaimRequest.on(Target.address(stub.address())).withLease(Duration.ofHours(1));
    List<Claim> claims = cod.request(request, Spread.of(200));
    List<RunningProgram> programs = claims.parallelStream().map(this::start).toList();

    assertThat(programs).allMatch(RunningProgram::isAlive);
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> !before.contains(thread) && thread.getName().startsWith("condor-cod"))
        .as("the client's threads, which leave room for the JVM's own")
        .hasSizeBetween(1, 50);

    claims.get(0).resume();
    programs.get(0).destroyForcibly();
    assertThat(programs.get(0).waitFor().exitStatus()).hasValue(137);
    cod.close();
    assertThat(programs.subList(1, 200))
        .allMatch(
            program -> program.waitFor().failure().orElseThrow().reason() == Reason.CANCELLED);
  }

  private RunningProgram start(Claim claim) {
    var out = new ByteArrayOutputStream();
    List<String> command = List.of("sh", "-c", "echo up; exec sleep " + sleeper.seconds());
    RunningProgram program =
        claim.start(Program.of(command).inScratchFolder().relayingTo(out, out));
    Await.until("the job's output", () -> out.size() == 3);
    // The handle is polled all the same, and 200 busy watchdogs would starve the other tests.
    claim.suspend();
    return program;
  }
}
