package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.startd.CaCommand;
import org.condorcod.testing.Await;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.junit.jupiter.api.function.Executable;

/** What the tests of the claims API share. */
final class Fixtures {
  static final Duration PATIENCE = Duration.ofSeconds(90);

  private Fixtures() {}

  /** A client of the pool, which authenticates as the user by token. */
  static CodClient.Builder as(String user, Pool pool) {
    return CodClient.builder()
        .environment(pool.environment())
        .tokenFile(pool.token(user))
        .timeout(PATIENCE);
  }

  static CodClient client(Pool pool) {
    return as("coduser", pool).build();
  }

  static Target startd(Pool pool) {
    return Target.address(DaemonAddress.parse(pool.startd()));
  }

  static ClaimRequest anySlot(Pool pool) {
    return ClaimRequest.on(startd(pool));
  }

  static List<String> states(Pool pool) {
    return pool.claims().stream().map(claim -> claim.get("ClaimState")).toList();
  }

  static CodException fails(Reason reason, Executable call) {
    CodException failure = assertThrows(CodException.class, call);
    assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
    return failure;
  }

  /** A long time to sleep, by which a test knows its own processes from any other's. */
  static String nap() {
    return "600." + ThreadLocalRandom.current().nextLong(1L << 50);
  }

  /** Waits for that many {@code sleep} processes with this argument, and returns them. */
  static List<ProcessHandle> sleepers(String nap, int count) {
    Await.until(count + " sleeping processes", () -> sleepers(nap).size() == count);
    return sleepers(nap);
  }

  static List<ProcessHandle> sleepers(String nap) {
    return Processes.withMarker("sleep " + nap).stream()
        .filter(process -> process.info().command().orElse("").endsWith("/sleep"))
        .toList();
  }

  /** Sends the bare command, as htcondor.Claim does. */
  static void sendPlain(Claim claim, CaCommand command) {
    Deadline deadline = Deadline.after(PATIENCE);
    claim.handle().locator().startd(deadline).call(command.on(claim.id()), deadline);
  }
}
