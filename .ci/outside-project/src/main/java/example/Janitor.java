package example;

import org.condorcod.CodClient;
import org.condorcod.id.ClaimId;

/** Releases claims that other programs made. */
public record Janitor(CodClient cod) {
  public void release(String id) {
    cod.claim(ClaimId.parse(id)).release();
  }
}
