package org.condorcod.cli.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.BatchImpact;
import org.condorcod.SlotInfo;
import org.junit.jupiter.api.Test;

class WhereLineTest {
  private static SlotInfo slot(String machine, BatchImpact impact, String... users) {
    return SlotInfo.of("slot1@" + machine, machine, 0, 0, 0).withImpact(impact, List.of(users));
  }

  @Test
  void namesOneSlotAndWhoPays() {
    assertThat(WhereLine.of(List.of(slot("a", BatchImpact.NONE)))).isEqualTo("Running on slot1@a.");
    assertThat(WhereLine.of(List.of(slot("a", BatchImpact.SUSPENDS_JOB, "bob"))))
        .isEqualTo("Running on slot1@a. A batch job of bob is suspended.");
    assertThat(WhereLine.of(List.of(slot("a", BatchImpact.CROWDS_JOBS, "bob", "eve"))))
        .isEqualTo(
            "Running on slot1@a. Batch jobs of bob, eve must share their cores. No new batch job starts there meanwhile.");
  }

  @Test
  void sumsUpManyCopies() {
    List<SlotInfo> slots = new ArrayList<>(List.of(slot("z", BatchImpact.CLOSES_MACHINE)));
    Stream.of("a", "a", "b", "c", "d", "e")
        .forEach(name -> slots.add(slot(name, BatchImpact.SUSPENDS_JOB, "bob")));
    assertThat(WhereLine.of(slots))
        .isEqualTo(
            "Running 7 copies on a, b, c, d and 2 more. 5 batch jobs of bob are suspended. No new batch job starts on z meanwhile.");
  }
}
