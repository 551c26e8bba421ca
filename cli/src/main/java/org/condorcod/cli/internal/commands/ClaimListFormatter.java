package org.condorcod.cli.internal.commands;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.ClaimInfo;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.Table;

/** Claims as a table, or as JSON. Both are sorted by startd, and then oldest first. */
final class ClaimListFormatter {
  private static final List<String> HEADINGS =
      List.of("SLOT", "OWNER", "STATE", "AGE", "JOB", "PROGRAM", "FROM");

  /**
   * How many of those columns come before the id. That is last, as it is as long as all others
   * together.
   */
  enum Columns {
    /** Scripts count on these. */
    BASIC(5),
    WITH_PROGRAM(6),
    ALL(7);

    private final int count;

    Columns(int count) {
      this.count = count;
    }

    private List<String> of(List<String> cells, String id) {
      return Stream.concat(cells.stream().limit(count), Stream.of(id)).toList();
    }
  }

  private ClaimListFormatter() {}

  static List<JsonObject> json(List<ClaimInfo> claims) {
    return sorted(claims)
        .map(
            claim ->
                new JsonObject()
                    .put("id", claim.id())
                    .put("startd", claim.startd())
                    .put("slot", claim.slot())
                    .put("owner", claim.owner())
                    .put("state", claim.state())
                    .put("since", claim.since())
                    .put("ageSeconds", claim.age().toSeconds())
                    .put("jobId", claim.jobId())
                    .put("jobKeyword", claim.jobKeyword())
                    .put("program", claim.program())
                    .put("clientMachine", claim.clientMachine()))
        .toList();
  }

  static List<String> lines(List<ClaimInfo> claims, Columns columns) {
    List<List<String>> rows = new ArrayList<>(List.of(columns.of(HEADINGS, "ID")));
    sorted(claims).forEach(claim -> rows.add(columns.of(row(claim), claim.id().toString())));
    return Table.lines(rows);
  }

  private static List<String> row(ClaimInfo claim) {
    String job = claim.jobId().orElse("-") + claim.jobKeyword().map(word -> "/" + word).orElse("");
    return List.of(
        claim.slot(),
        claim.owner(),
        claim.state().toString(),
        brief(claim.age()),
        job,
        claim.program().orElse("-"),
        claim.clientMachine().orElse("-"));
  }

  private static Stream<ClaimInfo> sorted(List<ClaimInfo> claims) {
    return claims.stream()
        .sorted(
            Comparator.comparing((ClaimInfo claim) -> claim.startd().toString())
                .thenComparingLong(claim -> claim.id().sequence()));
  }

  /** The two largest units, such as 3h07m. */
  static String brief(Duration age) {
    if (age.toDays() > 0) {
      return age.toDays() + "d" + twoDigits(age.toHoursPart()) + "h";
    }
    if (age.toHours() > 0) {
      return age.toHours() + "h" + twoDigits(age.toMinutesPart()) + "m";
    }
    if (age.toMinutes() > 0) {
      return age.toMinutes() + "m" + twoDigits(age.toSecondsPart()) + "s";
    }
    return age.toSeconds() + "s";
  }

  private static String twoDigits(int number) {
    return (number < 10 ? "0" : "") + number;
  }
}
