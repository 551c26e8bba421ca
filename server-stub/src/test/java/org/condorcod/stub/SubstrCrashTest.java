package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.condorcod.stub.RawClient.succeeded;

import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Old startds die of a substr that starts before its string. The slot's name has 15 letters. */
class SubstrCrashTest {
  private static final String TOO_FAR = "Requirements = substr(TARGET.Name, -16) != \"\"";

  @ParameterizedTest
  @ValueSource(strings = {"8.8.3", "9.0.7", "9.1.0", "9.3.2"})
  void crashesTheVersionsThatHaveTheFault(String version) {
    try (StubStartd stub = StubStartd.builder().version(version).start();
        RawClient cod = RawClient.of(stub)) {
      assertThatThrownBy(() -> cod.request(TOO_FAR)).isInstanceOf(CodException.class);
      assertThat(stub.crashes()).singleElement().asString().contains("out_of_range");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"9.0.8", "9.4.0", "25.14.1"})
  void sparesLaterVersions(String version) {
    try (StubStartd stub = StubStartd.builder().version(version).start();
        RawClient cod = RawClient.of(stub)) {
      succeeded(cod.request(TOO_FAR));
      assertThat(stub.crashes()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SubStr (Name, 0 - 16, 2) == \"\"",
        "size(substr(substr(Name, 10), -6)) > 0",
        "substr(strcat(\"(,\", {1, 2}[0]), -4) == \"\"",
        "Indirect == \"\""
      })
  void findsTheCallAnywhereInAQuery(String constraint) {
    try (StubStartd stub = oldStub();
        RawClient cod = RawClient.of(stub)) {
      assertThatThrownBy(() -> cod.query("Requirements = " + constraint))
          .isInstanceOf(CodException.class);
      assertThat(stub.crashes()).isNotEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "substr(Name, -15) == Name",
        "substr(Name, -9, 5) == \"local\"",
        "size(Name) < 16 || substr(Name, -16) == \"\"",
        "isUndefined(substr(NoSuch, -16))",
        "size(\"substr(Name, -16)\") == 17"
      })
  void leavesHarmlessCallsAsTheyAre(String constraint) {
    try (StubStartd stub = oldStub();
        RawClient cod = RawClient.of(stub)) {
      assertThat(cod.query("Requirements = " + constraint)).hasSize(2);
      assertThat(stub.crashes()).isEmpty();
    }
  }

  private static StubStartd oldStub() {
    Expr indirect = Expr.parse("substr(Name, -16)");
    return StubStartd.builder().version("8.8.3").attribute("Indirect", indirect).start();
  }
}
