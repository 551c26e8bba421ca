package org.condorcod.internal.locate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.internal.security.FickleDaemon;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.junit.jupiter.api.Test;

/** A client in a JVM of its own, with a small heap. */
@Extended
class EndlessReplyIT {
  @Test
  void endlessReplyIsStoppedBeforeMemoryRunsOut() throws IOException {
    try (FickleDaemon collector = new FickleDaemon()) {
      collector.onRequest =
          channel -> {
            // Every second reply repeats one startd.
            int step = collector.requests.get() % 2;
            for (long i = 0; ; i += step) {
              CollectorsTest.putSlot(channel, "<127.0.0.1:1?sock=startd_" + i + ">");
            }
          };
      var java =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-Xmx24m",
              "-XX:TieredStopAtLevel=1",
              "-XX:+UseSerialGC",
              "-cp",
              System.getProperty("java.class.path"),
              SmallHeap.class.getName(),
              collector.address().toString());
      assertThat(Exit.of(java).outOrFail().lines()).hasSize(6).containsOnly("LIMIT_EXCEEDED");
    }
  }

  /** Prints the reason for which each call fails. */
  static final class SmallHeap {
    private SmallHeap() {}

    public static void main(String[] args) {
      Map<String, String> environment =
          Map.of(
              "CONDOR_CONFIG",
              "ONLY_ENV",
              "_CONDOR_COLLECTOR_HOST",
              args[0],
              "_CONDOR_SEC_CLIENT_AUTHENTICATION_METHODS",
              "CLAIMTOBE");
      try (CodClient cod =
          CodClient.builder().environment(environment).timeout(Await.PATIENCE).build()) {
        List<Runnable> calls =
            List.of(
                () -> cod.request(ClaimRequest.on(Target.pool())),
                () -> cod.request(ClaimRequest.on(Target.name("ep.example.org"))),
                () -> cod.list(ClaimQuery.on(Target.pool())));
        for (int i = 0; i < 2 * calls.size(); i++) {
          try {
            calls.get(i / 2).run();
          } catch (CodException e) {
            System.out.println(e.reason());
          }
        }
      }
    }
  }
}
