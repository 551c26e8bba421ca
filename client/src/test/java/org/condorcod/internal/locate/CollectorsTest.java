package org.condorcod.internal.locate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.security.Cod;
import org.condorcod.internal.security.FickleDaemon;
import org.condorcod.internal.wire.Channel;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollectorsTest {
  private static final String CLAIMTOBE = "SEC_CLIENT_AUTHENTICATION_METHODS=CLAIMTOBE";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CONDOR_HOST = 127.0.0.1  # the manager | CONDOR_HOST | a comment",
        "COLLECTOR_HOST = 127.0.0.1 #old | COLLECTOR_HOST | a comment",
        "COLLECTOR_HOST = 127.0.0.1, $(UNSET):9618 | COLLECTOR_HOST | \":9618\"",
        "COLLECTOR_HOST = cm.example.org:9620-9660 127.0.0.1 | COLLECTOR_HOST | 9620-9660",
        "CONDOR_HOST = cm.example.org:9620-9660, 127.0.0.1 | CONDOR_HOST | 9620-9660"
      })
  void goodCollectorIsUsedAndTheWarningNamesTheLine(String line, String setting, String cause) {
    List<DaemonAddress> found = new ArrayList<>();
    assertThat(
            Warnings.during(
                () -> found.addAll(CollectorList.configured(config("# pool\n" + line), 9618))))
        .singleElement()
        .asString()
        .contains(setting, folder.resolve("config") + ", line 2", cause);
    assertThat(found).containsExactly(DaemonAddress.parse("127.0.0.1:9618"));
  }

  @Test
  void commentDoesNotHideThePortThatIsAddedToIt() {
    Config config = config("CONDOR_HOST = 127.0.0.1 # cm\nCOLLECTOR_HOST = $(CONDOR_HOST):9620");
    assertThat(CollectorList.configured(config, 9618))
        .containsExactly(DaemonAddress.parse("127.0.0.1:9620"));
  }

  @Test
  void listWithNoGoodEntryIsAnError() {
    Config config = config("COLLECTOR_HOST = cm.example.org:9620-9660");
    assertThat(Cod.failure(Reason.INVALID_CONFIG, () -> CollectorList.configured(config, 9618)))
        .contains("COLLECTOR_HOST", "line 1");
  }

  @Test
  void adWithAnUnreadableAddressIsSkipped() throws IOException {
    try (FickleDaemon collector = new FickleDaemon();
        Connector connector = new Connector(Cod.config(CLAIMTOBE), null, null)) {
      // It obeys the limit of the first and second query. The third has none.
      collector.onRequest =
          channel -> {
            putSlot(channel, "<nonsense");
            putSlot(channel, "<192.0.2.1:9618>");
            if (collector.requests.get() == 3) {
              putSlot(channel, "<192.0.2.2:9618>");
              putSlot(channel, "<192.0.2.3:9618>");
            }
            channel.putInt(0);
            channel.endMessage();
          };
      Collectors pool = new Collectors(connector, List.of(collector.address()));
      SlotQuery query = SlotQuery.of(Expr.of(true), "MyAddress");
      assertThat(Warnings.during(() -> assertThat(pool.ask(query, Cod.soon())).hasSize(1)))
          .singleElement()
          .asString()
          .contains("Skipping a startd", "nonsense");
      assertThat(pool.ask(query.first(2), Cod.soon()))
          .extracting(slot -> Located.addressOf(slot).host())
          .containsExactly("192.0.2.1", "192.0.2.2");
    }
  }

  static void putSlot(Channel channel, String address) {
    channel.putInt(1);
    channel.putAd(ClassAd.builder().set("MyAddress", address).set("Machine", "ep").build());
  }

  private Config config(String text) {
    try {
      Path file = Files.writeString(folder.resolve("config"), text + "\n");
      return Config.load(
          Map.of("CONDOR_CONFIG", file.toString(), "HOME", folder.toString()), Map.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
