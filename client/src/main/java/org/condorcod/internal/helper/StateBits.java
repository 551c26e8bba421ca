package org.condorcod.internal.helper;

import java.util.List;
import java.util.stream.Collectors;
import org.condorcod.Job;
import org.condorcod.internal.concurrent.Deadline;

/**
 * Reads a number from a job with no starter's help. Each bit gets a claim, whose job ends for 0 and
 * stays for 1. One more job ends once the jobs of all 0 bits have ended; the claims' states are
 * then the number, whatever the load. See {@code bits.sh}.
 */
record StateBits(HelperClaims helpers, HelperSite site, String folder, Deadline deadline) {
  /** A number of this job's starter's address. */
  long ofAddress(String field) {
    int width =
        switch (field) {
          case "route" -> 18;
          case "tag", "startd-tag" -> 17;
          default -> (int) read("length-" + field, 5) + 1;
        };
    return read(field, width);
  }

  /** The number must have a 0 bit: all bits stay where the jobs cannot see one another. */
  long read(String field, int width) {
    long number = helpers.with(site, width + 1, deadline, (all, by) -> read(field, all, by));
    if (number == (1L << width) - 1) {
      throw helpers.outOfReach(site, deadline);
    }
    return number;
  }

  private long read(String field, List<HelperClaim> claims, Deadline by) {
    List<HelperClaim> bits = claims.subList(1, claims.size());
    HelperClaim barrier = claims.get(0);
    for (int i = 0; i < bits.size(); i++) {
      HelperClaim bit = bits.get(i);
      String title = "condor_cod-bit:" + folder + ":";
      bit.start(script(bit, field, "bit").titled(title).with("index", i).job().build(), by);
    }
    barrier.run(onAll(claims, field, "barrier"), by);
    long number = 0;
    for (int i = 0; i < bits.size(); i++) {
      number |= bits.get(i).hasJob(by) ? 1L << i : 0;
    }
    barrier.run(onAll(claims, field, "finish"), by);
    bits.forEach(bit -> bit.hasJob(by));
    return number;
  }

  private Job onAll(List<HelperClaim> claims, String field, String role) {
    String bits =
        claims.stream()
            .skip(1)
            .map(claim -> Long.toString(claim.id().sequence()))
            .collect(Collectors.joining(" "));
    return script(claims.get(0), field, role).with("claims", bits).job().build();
  }

  private Script script(HelperClaim claim, String field, String role) {
    return Script.named("bits.sh")
        .with("folder", folder)
        .with("field", field)
        .with("role", role)
        .with("own", claim.id().sequence());
  }
}
