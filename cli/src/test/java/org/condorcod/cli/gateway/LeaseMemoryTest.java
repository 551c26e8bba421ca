package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.condorcod.id.ClaimId;
import org.junit.jupiter.api.Test;

class LeaseMemoryTest {
  private static ClaimId id(int number) {
    return ClaimId.parse(
        "<192.0.2.7:9618>#1563927560#" + number + "#0123456789abcdef0123456789abcdef");
  }

  @Test
  void forgetsTheClaimThatWasUnusedForLongest() {
    var leases = new LeaseMemory();
    for (int i = 1; i <= LeaseMemory.MAX_CLAIMS; i++) {
      leases.remember(id(i), Duration.ofSeconds(i));
    }
    assertThat(leases.of(ClaimId.parse(id(1).toString()))).contains(Duration.ofSeconds(1));

    leases.remember(id(LeaseMemory.MAX_CLAIMS + 1), Duration.ofSeconds(5));
    assertThat(leases.of(id(1))).isPresent();
    assertThat(leases.of(id(2))).isEmpty();
    assertThat(leases.of(id(3))).contains(Duration.ofSeconds(3));
  }
}
