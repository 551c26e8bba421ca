package org.condorcod.property;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.condorcod.property.Comparer.Trouble;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A random program gives the same output, status and files through {@code run} as it does when it
 * is started on the execute machine itself.
 *
 * <p>{@code -Dcod.cases=N} is the long form: N cases for each trouble, on all twelve machines.
 * {@code -Dcod.seed=N} gives other cases. A failure prints the properties that run its case alone.
 */
class SameAsDirectIT {
  private static final Integer CASES = Integer.getInteger("cod.cases");
  private static final long SEED = Long.getLong("cod.seed", 0);
  private static final Long ONLY_CASE = Long.getLong("cod.case");
  private static final String ONLY_MACHINE = System.getProperty("cod.machine");
  private static final String ONLY_TROUBLE = System.getProperty("cod.trouble");

  /** Each kind of tools with and without an sshd, and on both versions. */
  private static final List<String> IN_CI =
      List.of(
          "V23,gnu,sshd", "V25,gnu,no-sshd",
          "V25,busybox,sshd", "V23,busybox,no-sshd",
          "V25,rust-coreutils,sshd", "V23,rust-coreutils,no-sshd");

  private static final List<String> THE_REST =
      List.of(
          "V25,gnu,sshd", "V23,gnu,no-sshd",
          "V23,busybox,sshd", "V25,busybox,no-sshd",
          "V23,rust-coreutils,sshd", "V25,rust-coreutils,no-sshd");

  @Test
  void onTheUsualMachine() throws Exception {
    assertSame(
        Machine.parse(THE_REST.get(0)), List.of(Trouble.NONE, Trouble.PROFILE_AND_BACKUP), 6);
  }

  @Extended
  @ParameterizedTest
  @MethodSource("machines")
  void onEveryMachine(Machine machine) throws Exception {
    List<Trouble> troubles =
        ONLY_TROUBLE == null ? List.of(Trouble.values()) : List.of(Trouble.valueOf(ONLY_TROUBLE));
    assertSame(machine, troubles, CASES == null ? 4 : CASES);
  }

  static Stream<Machine> machines() {
    Stream<String> all = Stream.concat(IN_CI.stream(), THE_REST.stream());
    return (ONLY_MACHINE != null ? Stream.of(ONLY_MACHINE) : CASES == null ? IN_CI.stream() : all)
        .map(Machine::parse);
  }

  private static void assertSame(Machine machine, List<Trouble> troubles, int cases)
      throws Exception {
    List<String> reports = new ArrayList<>();
    try (Pool pool = machine.start();
        var comparer = new Comparer(machine, pool)) {
      for (Trouble trouble : troubles) {
        reports.addAll(comparer.compare(seeds(machine, trouble, cases), trouble));
      }
      if (!reports.isEmpty()) {
        throw new AssertionError(reports.size() + " cases differ\n" + String.join("\n\n", reports));
      }
      assertThat(pool.claims()).isEmpty();
    }
  }

  /** Each machine and trouble gets cases of its own. */
  private static List<Long> seeds(Machine machine, Trouble trouble, int count) {
    if (ONLY_CASE != null) {
      return List.of(ONLY_CASE);
    }
    long first = (SEED << 32) + Integer.toUnsignedLong((trouble + " " + machine).hashCode());
    return LongStream.range(first, first + count).boxed().toList();
  }
}
