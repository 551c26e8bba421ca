package org.condorcod.cli.internal.io;

import java.util.ArrayList;
import java.util.List;

/** Rows of text in aligned columns. */
public final class Table {
  /** A longer cell shifts its own row, and does not widen the others. */
  private static final int WIDEST_COLUMN = 80;

  private Table() {}

  /** A line for each row. All have as many cells as the first. */
  public static List<String> lines(List<List<String>> rows) {
    int last = rows.get(0).size() - 1;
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
}
