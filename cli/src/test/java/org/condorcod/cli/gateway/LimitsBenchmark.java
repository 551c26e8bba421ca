package org.condorcod.cli.gateway;

import org.condorcod.benchmark.Growth;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.stub.StubStartd;
import org.junit.jupiter.api.Test;

/** The gateway's part of the benchmark's row {@code limits}. */
class LimitsBenchmark {
  @Test
  void growth() {
    try (StubStartd stub = StubStartd.start();
        TestGateway gateway = new TestGateway(stub)) {
      Growth.measure("request through the gateway, clauses", 10, n -> claiming(gateway.rpc, n));
    }
  }

  private static Runnable claiming(Rpc rpc, int clauses) {
    String requirements = "Cpus > 0 && ".repeat(clauses) + "true";
    var request = RequestClaimRequest.newBuilder().setRequirements(requirements).build();
    return () -> rpc.release(rpc.cod().requestClaim(request).getClaimId());
  }
}
