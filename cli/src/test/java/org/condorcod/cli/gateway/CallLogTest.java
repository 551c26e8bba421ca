package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.condorcod.proto.cod.v1.RequestClaimResponse;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.junit.jupiter.api.Test;

class CallLogTest {
  @Test
  void hasOneLineForEachCallAndNoSecret() {
    try (var stub = StubStartd.start();
        var gateway = new TestGateway(stub)) {
      RequestClaimResponse grant = gateway.rpc.request();
      String key = Rpc.keyOf(grant.getClaimId());
      gateway.rpc.release(grant.getClaimId());
      Rpc.codeOf(() -> gateway.rpc.release(grant.getClaimId()));
      Rpc.codeOf(() -> gateway.rpc.renew("one\ntwo " + key));
      assertThat(Rpc.codeOf(() -> gateway.rpc.showing("Bearer guessed-secret").list()))
          .isEqualTo(Status.Code.UNAUTHENTICATED);
      Await.until("five lines", () -> gateway.log.size() >= 5);

      String id = grant.getPublicId();
      assertThat(gateway.log)
          .map(line -> line.replaceAll("^\\d{4}-\\S+Z 127\\.0\\.0\\.1:\\d+ (.*) \\d+ms$", "$1"))
          .containsExactly(
              "RequestClaim " + id + " OK",
              "ReleaseClaim " + id + " OK",
              "ReleaseClaim " + id + " NOT_FOUND/CLAIM_NOT_FOUND",
              "RenewClaim - INVALID_ARGUMENT/INVALID_ID",
              "ListClaims - UNAUTHENTICATED/AUTHENTICATION_FAILED");
      assertThat(String.join("\n", gateway.log)).doesNotContain(key, gateway.token);
    }
  }

  @Test
  void namesACallThatItsCallerLeft() {
    try (var stub = StubStartd.start();
        var gateway = new TestGateway(stub)) {
      String id = gateway.rpc.request().getClaimId();
      gateway.rpc.watch(id).next();
      gateway.rpc.close();
      Await.until("two lines", () -> gateway.log.size() >= 2);
      assertThat(gateway.log.get(1)).contains(" WatchClaim ", " CANCELLED");
    }
  }

  @Test
  void aLogThatIsNotReadBlocksNobodyAndCountsWhatItDropped() {
    var reader = new Semaphore(0);
    List<String> lines = new CopyOnWriteArrayList<>();
    Consumer<String> out =
        line -> {
          lines.add(line);
          reader.acquireUninterruptibly();
        };
    try (var log = new AsyncLog(out, Thread::new)) {
      log.accept("first");
      Await.until("the writer to block", reader::hasQueuedThreads);
      for (int i = 0; i < AsyncLog.MAX_WAITING_LINES + 3; i++) {
        log.accept("more");
      }
      reader.release(Integer.MAX_VALUE);
      Await.until("the count", () -> lines.size() > 1);
      assertThat(lines.get(1)).startsWith("Dropped 3 log lines");
    }
  }
}
