package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.stub.StubStartd;
import org.condorcod.stub.junit.StubStartdExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(StubStartdExtension.class)
class JanitorTest {
  @Test
  void releasesAClaimByItsId(StubStartd stub, CodClient cod) {
    String id = cod.request(ClaimRequest.on(Target.address(stub.address()))).detach().reveal();
    assertEquals(1, stub.claims().size());

    new Janitor(cod).release(id);
    assertEquals(0, stub.claims().size());
  }
}
