package org.condorcod.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.junit.jupiter.api.Test;

class ReadSizeTest {
  private static final long PLENTY = 1L << 40;

  private final AtomicInteger programs = new AtomicInteger(1);
  private final ReadSize size = new ReadSize(programs::get);

  @Test
  void onlyAProgramThatRunsAloneGetsLargeReads() {
    for (int i = 0; i < 10; i++) {
      size.read(PLENTY, byte[]::new);
    }
    assertThat(size.read(PLENTY, byte[]::new).length).isEqualTo(4 << 20);
    programs.set(2);
    assertThat(size.read(PLENTY, byte[]::new).length).isEqualTo(1 << 20);
    assertThat(size.read(7, byte[]::new)).hasSize(7);
  }

  @Test
  void readsThatFailGetSmaller() {
    List<Integer> kibibytes = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      assertThatThrownBy(
              () ->
                  size.read(
                      PLENTY,
                      count -> {
                        kibibytes.add(count >> 10);
                        throw new CodException(Reason.TIMEOUT, "The link is slow.");
                      }))
          .hasMessage("The link is slow.");
    }
    assertThat(kibibytes).containsExactly(1024, 512, 256, 128, 64, 32, 16, 16);
  }
}
