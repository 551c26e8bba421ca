package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.condorcod.classad.Expr;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * Real daemons survive the largest expressions that we send, and evaluate them correctly.
 *
 * <p>The limits come from raw ads of growing size, sent to HTCondor 23.9.6 and 25.14.1 on x86-64
 * Linux with a stack of 8 MiB. These sizes were the last to survive:
 *
 * <pre>
 * Input                                  23            25                        Our limit
 * a flat chain of + or ||                27,000        25,000; no match from 400   1,000
 * a balanced chain of ||; a list         800,000 work  800,000 work               50,000
 * a.b.c                                  16,000        22,000                        100
 * nested parentheses or calls            about 1,000   166; then it hangs up         100
 * attributes naming the next, 100 terms  270           no match            1,000 operations
 * a circular reference, in operators     64            20,000 work                    10
 * attributes naming the next twice       seconds at 26 no match at 24           about 20
 * a string, in bytes                     16 million    9 million                    4 Mi
 * attributes in a job ad                 40,000 work; about 120,000 take 20 s     10,000
 * </pre>
 */
class DaemonLimitsIT {
  private static final int MOST = Limits.EXPRESSION_OPERANDS;

  /** The levels that the client's own clauses may add around a request's requirements. */
  private static final int OUR_LEVELS = 4;

  @ParameterizedTest
  @Extended
  @Versions
  void theLongestChainsWorkInARequestAQueryAndAJob(Condor version) {
    Expr anyOf = Expr.parse("x" + " || x".repeat(MOST - 4) + " || TARGET.SlotID == 2");
    Expr allOf = Expr.parse("1" + " && 1".repeat(MOST - 3) + " && SlotID == 2");
    try (Pool pool = Pool.start(version);
        CodClient cod = Fixtures.client(pool)) {
      ProcessHandle startd = pool.daemon("STARTD").orElseThrow();
      ProcessHandle collector = pool.daemon("COLLECTOR").orElseThrow();

      for (Target target : List.of(Fixtures.startd(pool), Target.pool())) {
        for (Expr chain : List.of(anyOf, allOf)) {
          try (Claim claim = cod.request(ClaimRequest.on(target).requiring(chain))) {
            assertThat(claim.grant().orElseThrow().string("Name")).hasValue("slot2@localhost");
          }
        }
      }

      Path folder = pool.newFolder();
      String run = " || x".repeat(MOST / 4);
      Job job =
          Job.command("/bin/echo")
              .set("IsUndefined", Expr.parse("false" + run + " || false"))
              .set("IsError", Expr.parse("x" + run + " || error" + run + " || true"))
              .set("IsTrue", Expr.parse("x" + run + " || true" + run + " || error"))
              .set("IsFalse", Expr.parse("x" + " && x".repeat(MOST - 3) + " && 0 && error"))
              .set(
                  "Arguments",
                  Expr.parse(
                      "join(\" \", isUndefined(IsUndefined), isError(IsError), IsTrue, IsFalse)"))
              .set("File", Expr.of("A".repeat(400_000)))
              .directory(folder.toString())
              .output("out")
              .build();
      try (Claim claim = cod.request(Fixtures.anySlot(pool))) {
        claim.activate(job);
        claim.await(Set.of(ClaimState.IDLE), Fixtures.PATIENCE);
      }
      assertThat(folder.resolve("out")).hasContent("true true true false");

      // The deepest that are let through. They are false on 23, and error on 25.
      for (String deepest :
          List.of(
              "1" + "+1".repeat(Limits.DAEMON_DEPTH - 1 - OUR_LEVELS) + " < 0",
              "Requirements" + " && true".repeat(Limits.CIRCULAR_REFERENCE_DEPTH - OUR_LEVELS))) {
        ClaimRequest request = Fixtures.anySlot(pool).requiring(Expr.parse(deepest));
        Fixtures.fails(Reason.NO_MATCHING_SLOT, () -> cod.request(request));
      }
      assertThat(List.of(startd, collector)).allMatch(ProcessHandle::isAlive);
    }
  }
}
