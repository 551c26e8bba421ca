package org.condorcod.cli.internal.commands;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.ClaimInfo;
import org.condorcod.cli.internal.io.JsonObject;

/** Claims as a table, or as JSON. Both are sorted by startd, and then oldest first. */
final class ClaimListFormatter {
  // The id is last, because it is as long as all other columns together.
  private static final List<String> HEADINGS =
      List.of("SLOT", "OWNER", "STATE", "AGE", "JOB", "ID");

  /** A longer cell shifts its own row, and does not widen the others. */
  private static final int WIDEST_COLUMN = 80;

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
                    .put("jobKeyword", claim.jobKeyword()))
        .toList();
  }

  static List<String> lines(List<ClaimInfo> claims) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    sorted(claims).forEach(claim -> rows.add(row(claim)));
    int last = HEADINGS.size() - 1;
    int[] widths = new int[last];
    for (List<String> row : rows) {
      for (int i = 0; i < last; i++) {
        widths[i] = Math.min(Math.max(widths[i], row.get(i).length()), WIDEST_COLUMN);
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      var line = new StringBuilder();
      for (int i = 0; i < last; i++) {
        line.append(row.get(i))
            .append(" ".repeat(Math.max(widths[i] - row.get(i).length(), 0) + 2));
      }
      lines.add(line.append(row.get(last)).toString());
    }
    return lines;
  }

  private static List<String> row(ClaimInfo claim) {
    String job = claim.jobId().orElse("-") + claim.jobKeyword().map(word -> "/" + word).orElse("");
    return List.of(
        claim.slot(),
        claim.owner(),
        claim.state().toString(),
        brief(claim.age()),
        job,
        claim.id().toString());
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
