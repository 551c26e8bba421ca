package org.condorcod.stub.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.error.CodException;
import org.condorcod.stub.StubClaim;
import org.condorcod.stub.StubStartd;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.extension.RegisterExtension;

class StubStartdExtensionTest {
  @RegisterExtension
  static final StubStartdExtension STUBS = new StubStartdExtension(StubStartd.builder().slots(1));

  private static final List<StubStartd> SEEN = new ArrayList<>();

  @BeforeEach
  void claim(CodClient cod) {
    cod.request(ClaimRequest.on(Target.pool()));
  }

  @RepeatedTest(2)
  void givesEachTestItsOwnStub(StubStartd stub, CodClient cod) {
    SEEN.add(stub);
    cod.request(ClaimRequest.on(Target.address(stub.address())));
    assertThat(stub.claims())
        .map(StubClaim::slot)
        .containsExactly("slot1@localhost", "slot1@localhost");
  }

  @AfterAll
  static void closesThem() {
    assertThat(SEEN).hasSize(2);
    for (StubStartd stub : SEEN) {
      try (CodClient cod = stub.client().build()) {
        assertThatThrownBy(() -> cod.list(ClaimQuery.on(Target.pool())))
            .isInstanceOf(CodException.class);
      }
    }
  }
}
