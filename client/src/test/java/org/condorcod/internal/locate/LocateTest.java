package org.condorcod.internal.locate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocateTest {
  @Test
  void constraintLosesTheScopeOfItsNamesOnly() {
    assertThat(
            SlotQuery.unscoped(Expr.parse("target.A && f(TARGET.B, \"\\\"TARGET.C\", MyTARGET.D)")))
        .isEqualTo(Expr.parse("A && f(B, \"\\\"TARGET.C\", MyTARGET.D)"));
  }

  @ParameterizedTest
  @CsvSource({
    "cm.example.org, <cm.example.org:9618>",
    "cm.example.org:9619, <cm.example.org:9619>",
    "cm.example.org?sock=collector, <cm.example.org:9618?sock=collector>",
    "2001:db8::7, <[2001:db8::7]:9618>",
    "[2001:db8::7]:1, <[2001:db8::7]:1>"
  })
  void readsCollectorsAsPeopleWriteThem(String text, String address) {
    assertThat(CollectorList.address(text, 9618)).hasToString(address);
  }

  @Test
  void hostFollowsTheLastAt() {
    StartdName name = new StartdName("slot2@4711@ep.example.org");
    assertThat(name.host()).isEqualTo("ep.example.org");
    assertThat(name.slotNumber()).isEqualTo(2);
  }

  @Test
  void shortNameMustFitOneMachine() {
    List<ClassAd> slots = List.of(slot("ep.a.example", 1), slot("ep.b.example", 2));
    assertThatThrownBy(() -> new StartdName("ep").choose(slots))
        .hasMessageContainingAll("ep.a.example", "ep.b.example");
    assertThat(new StartdName("EP.b.example").choose(slots))
        .extracting(found -> found.address().port())
        .containsExactly(2);
  }

  /** Up to 9.3 a daemon aborts if a negative offset reaches before the start of the string. */
  @Test
  void negativeOffsetIsGuardedByTheLength() {
    assertThat(new StartdName("slot1@ep").query(true).constraint().toString())
        .containsOnlyOnce(", -")
        .contains("size(Name) >= 9 && substr(Name, -9)");
  }

  private static ClassAd slot(String machine, int port) {
    return ClassAd.builder()
        .set("Name", "slot1@" + machine)
        .set("Machine", machine)
        .set("MyAddress", "<192.0.2.7:" + port + ">")
        .build();
  }
}
