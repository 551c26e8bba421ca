package org.condorcod.stub;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.List;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.stub.junit.StubStartdExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(StubStartdExtension.class)
class StubManualTest {
  @Test
  void losesAClaimThatIsNotRenewed(StubStartd stub, CodClient cod) {
    ClaimRequest request = ClaimRequest.on(Target.address(stub.address()));
    Claim claim = cod.request(request.withLease(Duration.ofMinutes(10)));

    stub.advance(Duration.ofMinutes(10));

    assertEquals(Reason.CLAIM_NOT_FOUND, assertThrows(CodException.class, claim::renew).reason());
  }

  @Test
  void releasesThoughTheReplyIsLost(StubStartd stub, CodClient cod) {
    stub.inject(Fault.closeBeforeReply().on("CA_RELEASE_CLAIM"));

    cod.request(ClaimRequest.on(Target.address(stub.address()))).release();

    assertEquals(List.of(), stub.claims());
  }
}
