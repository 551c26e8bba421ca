package org.condorcod.stub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs on the stub, which can break connections and play machines that we have none of. */
class ProgramsTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final @AutoClose Sleeper sleeper = new Sleeper();
  private @TempDir Path here;
  private @AutoClose StubStartd stub;
  private @AutoClose CodClient cod;

  private ClaimRequest start(StubStartd.Builder builder, Defect... defects) {
    stub = builder.sharedPort().start();
    List.of(defects).forEach(stub::inject);
    cod = stub.client().timeout(Await.PATIENCE).build();
    return ClaimRequest.on(Target.address(stub.address()));
  }

  private Program shell(String script) {
    return Program.of(List.of("sh", "-c", script)).inScratchFolder().relayingTo(out, out);
  }

  @Test
  void refusesBadUploadsBeforeItClaims() throws IOException {
    ClaimRequest request = start(StubStartd.builder());
    Path huge = here.resolve("huge");
    try (var sparse = new RandomAccessFile(huge.toFile(), "rw")) {
      sparse.setLength((1L << 30) + 1);
    }
    Path twin = Files.createFile(Files.createDirectory(here.resolve("a")).resolve("twin"));
    Program program = shell("true");
    Map.of(
            program.uploading(huge), Reason.LIMIT_EXCEEDED,
            program.uploading(here.resolve("absent")), Reason.FILE_ERROR,
            program.uploading(twin).uploading(Files.createFile(here.resolve("twin"))),
                Reason.INVALID_ARGUMENT,
            program.uploading(twin).in(here), Reason.INVALID_ARGUMENT,
            program.downloading("a").downloadingInto(here.resolve("absent")), Reason.FILE_ERROR)
        .forEach(
            (bad, reason) ->
                assertThat(assertThrows(CodException.class, () -> cod.run(request, bad)).reason())
                    .isEqualTo(reason));
    assertThat(stub.requests()).isEmpty();
  }

  @Test
  void aFailedReadIsNotTheEndOfInput() {
    InputStream broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new IOException("the disk broke");
          }

          @Override
          public int read(byte[] into, int offset, int count) throws IOException {
            return read();
          }
        };
    ClaimRequest request = start(StubStartd.builder());
    Outcome outcome = cod.run(request, shell("cat && echo complete").withInput(broken));
    assertThat(outcome.failure().orElseThrow()).hasMessageContaining("the disk broke");
    assertThat(out.toString(UTF_8)).doesNotContain("complete");
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void runsWithNoSecondClaim() {
    ClaimRequest request = start(StubStartd.builder(), Defect.LOSES_JOBS);
    try (CodClient frugal = stub.client().signalJobs(false).timeout(Await.PATIENCE).build()) {
      assertThat(frugal.run(request, shell("echo a; exit 7")).exitStatus()).hasValue(7);
    }
    assertThat(out.toString(UTF_8)).isEqualTo("a\n");
    assertThat(stub.requests())
        .filteredOn(sent -> sent.command().equals("CA_REQUEST_CLAIM"))
        .hasSize(1);
  }

  @Test
  void withACgroupForEachSlotNoHelperJoinsAnotherJob() {
    ClaimRequest request =
        start(StubStartd.builder().setting("CGROUP_ALL_DAEMONS", "True"), Defect.LOSES_JOBS);
    Claim claim = cod.request(request.requiring(Expr.parse("SlotID == 1")));
    Claim neighbour = cod.request(request.requiring(Expr.parse("SlotID == 2")));
    claim.activate(sleeper.job());
    sleeper.awaitAsleep(1);
    for (Runnable command : List.<Runnable>of(claim::suspend, claim::release)) {
      assertThat(assertThrows(CodException.class, command::run))
          .hasMessageContaining("CGROUP_ALL_DAEMONS");
    }
    assertThat(stub.requests())
        .filteredOn(sent -> sent.command().equals("CA_ACTIVATE_CLAIM"))
        .hasSize(1);

    neighbour.release();
    claim.release();
    assertThat(sleeper.processes()).isEmpty();
  }
}
