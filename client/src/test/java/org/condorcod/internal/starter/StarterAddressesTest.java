package org.condorcod.internal.starter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StarterAddressesTest {
  private final StarterAddresses addresses =
      new StarterAddresses(Config.load(Map.of("CONDOR_CONFIG", "ONLY_ENV"), Map.of()));

  @Test
  void tagIsThatOfARealStartd() {
    assertThat(StarterAddresses.tagFor(52, 2)).isEqualTo(0x637b);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "<192.0.2.7:9618?PrivAddr=%3c10.0.0.1:9618%3fsock%3dstartd_1%3e&sock=startd_1>"
            + "| <10.0.0.1:9618?sock=slot1_5>"
            + "| <192.0.2.7:9618?PrivAddr=%3c10.0.0.1:9618%3fsock%3dslot1_5%3e&sock=slot1_5>",
        "<192.0.2.7:9700?addrs=192.0.2.7-9700+[2001-db8--7]-9700&alias=a9700>"
            + "| <10.0.0.1:9711>"
            + "| <192.0.2.7:9711?addrs=192.0.2.7-9711+[2001-db8--7]-9711&alias=a9700>",
        "<192.0.2.7:9700?CCBID=192.0.2.1:9618#4%20192.0.2.2:9618#8&PrivNet=lab>"
            + "| <192.0.2.7:9711?CCBID=192.0.2.1:9618#41>"
            + "| <192.0.2.7:9700?CCBID=192.0.2.1:9618#41&PrivNet=lab>",
        "<192.0.2.7:9700?CCBID=192.0.2.1:9618#4>"
            + "| <192.0.2.7:9618?sock=starter_9_00ab>"
            + "| <192.0.2.7:9618?sock=starter_9_00ab>"
      })
  void aStarterIsReachedByTheRouteToItsStartd(String startd, String own, String expected) {
    assertThat(addresses.translate(DaemonAddress.parse(startd), own).orElseThrow())
        .hasToString(expected);
  }
}
