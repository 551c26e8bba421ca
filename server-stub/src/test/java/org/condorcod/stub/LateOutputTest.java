package org.condorcod.stub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.testing.Await;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Slow;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Output that comes after the program's end, or after another copy's. */
class LateOutputTest {
  private final @AutoClose StubStartd stub = StubStartd.builder().sharedPort().start();
  private final @AutoClose CodClient cod = stub.client().timeout(Await.PATIENCE).build();
  private final ClaimRequest anySlot = ClaimRequest.on(Target.address(stub.address()));
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  private static Program shell(String script, OutputStream to) {
    return Program.of("sh", "-c", script).inScratchFolder().relayingTo(to, to);
  }

  @Test
  @Extended
  @Slow
  void aChildThatWaitsForASlowReaderIsNotKilled(@TempDir Path folder) {
    Path late = folder.resolve("late");
    var count = new AtomicLong();
    var slow =
        new OutputStream() {
          @Override
          public void write(int one) {
            count.incrementAndGet();
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            Await.until("the program to be long gone", () -> Files.exists(late));
            count.addAndGet(length);
          }
        };
    cod.run(anySlot, shell("head -c 30000000 /dev/zero & (sleep 5; : >" + late + ") &", slow))
        .orThrow();
    assertThat(count).hasValue(30_000_000);
  }

  @Test
  void killingAChildThatHoldsTheOutputBringsAWarning() {
    assertThat(
            Warnings.during(() -> cod.run(anySlot, shell("sleep 600 & echo early", out)).orThrow()))
        .singleElement()
        .asString()
        .contains("They were killed");
    assertThat(out.toString(UTF_8)).isEqualTo("early\n");
  }

  @Test
  void noLineOfAnyLengthStandsUnderAnotherCopysLabel() {
    String script = "head -c 2500000 /dev/zero | tr '\\0' $CONDOR_COD_INDEX; echo";
    List<Outcome> copies = cod.run(anySlot, Spread.of(2), shell(script, out).labelled());
    for (int index = 0; index < 2; index++) {
      String label = copies.get(index).orThrow().slot().orElseThrow() + ": ";
      String own =
          out.toString(UTF_8)
              .lines()
              .filter(line -> line.startsWith(label))
              .map(line -> line.substring(label.length()))
              .collect(Collectors.joining());
      assertThat(own.equals(Integer.toString(index).repeat(2_500_000))).isTrue();
    }
  }
}
