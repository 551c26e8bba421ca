package org.condorcod.internal.locate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.Cod;
import org.condorcod.internal.security.Connector;
import org.condorcod.internal.security.FickleDaemon;
import org.condorcod.internal.wire.Channel;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;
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
        "CONDOR_HOST = 127.0.0.1  # the manager | CONDOR_HOST | comment",
        "COLLECTOR_HOST = 127.0.0.1 #old | COLLECTOR_HOST | comment",
        "COLLECTOR_HOST = 127.0.0.1, $(UNSET):9618 | COLLECTOR_HOST | \":9618\"",
        "COLLECTOR_HOST = cm.example.org:9620-9660 127.0.0.1 | COLLECTOR_HOST | 9620-9660",
        "CONDOR_HOST = cm.example.org:9620-9660, 127.0.0.1 | CONDOR_HOST | 9620-9660"
      })
  void goodCollectorIsUsedAndTheWarningNamesTheLine(String line, String setting, String cause)
      throws IOException {
    Config config = config("# pool\n" + line);
    List<DaemonAddress> found = new ArrayList<>();
    assertThat(Warnings.during(() -> found.addAll(CollectorList.configured(config, 9618))))
        .singleElement()
        .asString()
        .contains(setting + " (" + folder.resolve("config") + ", line 2)", cause);
    assertThat(found).containsExactly(DaemonAddress.parse("127.0.0.1:9618"));
  }

  @Test
  void commentDoesNotHideThePortThatIsAddedToIt() throws IOException {
    Config config = config("CONDOR_HOST = 127.0.0.1 # cm\nCOLLECTOR_HOST = $(CONDOR_HOST):9620");
    assertThat(CollectorList.configured(config, 9618))
        .containsExactly(DaemonAddress.parse("127.0.0.1:9620"));
  }

  @Test
  void listWithNoGoodEntryIsAnError() throws IOException {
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

  @Test
  void endlessReplyIsStoppedBeforeMemoryRunsOut() throws IOException {
    try (FickleDaemon collector = new FickleDaemon()) {
      collector.onRequest =
          channel -> {
            // Every second reply repeats one startd.
            int step = collector.requests.get() % 2;
            for (long i = 0; ; i += step) {
              putSlot(channel, "<127.0.0.1:1?sock=startd_" + i + ">");
            }
          };
      var java =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-Xmx32m",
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

  private static void putSlot(Channel channel, String address) {
    channel.putInt(1);
    channel.putAd(ClassAd.builder().set("MyAddress", address).set("Machine", "ep").build());
  }

  private Config config(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("config"), text + "\n");
    return Config.load(
        Map.of("CONDOR_CONFIG", file.toString(), "HOME", folder.toString()), Map.of());
  }
}
