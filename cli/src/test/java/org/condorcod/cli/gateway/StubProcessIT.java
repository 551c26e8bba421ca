package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Processes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code condor_cod stub} as a process. */
class StubProcessIT {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void leavesNoJobBehind(String signal) throws Exception {
    String seconds = "600." + System.nanoTime();
    try (var stub = new ServerProcess(dir, "stub");
        var cod = CodClient.builder().environment(Map.of("CONDOR_CONFIG", "ONLY_ENV")).build()) {
      assertThat(stub.lines()).hasSize(1);
      Target startd = Target.address(DaemonAddress.parse(stub.lines().get(0)));
      Job stubborn = Job.command("/bin/sh", "-c", "trap '' TERM; sleep $0 & wait", seconds).build();
      cod.withTimeout(Await.PATIENCE).request(ClaimRequest.on(startd)).activate(stubborn);
      Await.until("the job", () -> !Processes.withMarker("sleep " + seconds).isEmpty());

      if (signal.equals("TERM")) {
        assertThat(stub.stop()).isZero();
        assertThat(Processes.withMarker(seconds)).isEmpty();
      } else {
        stub.process.destroyForcibly();
        Await.until("the job's end", () -> Processes.withMarker(seconds).isEmpty());
      }
      assertThat(stub.err()).isEmpty();
    }
  }

  @Test
  void loadsGrpcOnlyWhenAskedFor() throws Exception {
    try (var plain = new ServerProcess(loggingClasses("plain", "stub"));
        var withGrpc = new ServerProcess(loggingClasses("grpc", "stub", "--grpc", "0"))) {
      Exit.of(loggingClasses("list", "list", "-addr", plain.lines().get(0))).outOrFail();
      Exit.of(loggingClasses("help", "serve", "--help")).outOrFail();
      assertThat(plain.stop()).isZero();
      assertThat(withGrpc.stop()).isZero();
    }
    assertThat(Files.readAllLines(dir.resolve("grpc"))).anyMatch(StubProcessIT::isGrpc);
    for (String log : new String[] {"plain", "list", "help"}) {
      assertThat(Files.readAllLines(dir.resolve(log)).stream().filter(StubProcessIT::isGrpc))
          .as(log)
          .isEmpty();
    }
  }

  private ProcessBuilder loggingClasses(String log, String... arguments) {
    String options = "-XX:TieredStopAtLevel=1 -Xlog:class+load:file=" + log + ":none";
    return ServerProcess.condorCod(dir, Map.of("CONDOR_COD_JAVA_OPTS", options), arguments);
  }

  private static boolean isGrpc(String loaded) {
    return loaded.matches("(io\\.grpc|com\\.google|org\\.condorcod\\.proto)\\..*");
  }
}
