package org.condorcod.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks the links between the manual's pages, and from them to other files. */
final class MarkdownLinks {
  private static final Pattern LINK =
      Pattern.compile("(?m)(?:\\]\\(|^\\[[^\\]]+\\]: +)(?![a-z]+:)([^)\\s]+)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ +(.*)");

  private MarkdownLinks() {}

  /** Returns the links in README.md and docs/ to a file or heading that the folder lacks. */
  static List<String> deadIn(Path root) throws IOException {
    List<String> dead = new ArrayList<>();
    try (Stream<Path> docs = Files.list(root.resolve("docs"))) {
      for (Path page : Stream.concat(Stream.of(root.resolve("README.md")), docs).toList()) {
        String prose = withoutCodeBlocks(page).replaceAll("`[^`\n]*`", "");
        for (String link : firstGroups(LINK, prose)) {
          if (!resolves(root, page, link)) {
            dead.add(root.relativize(page) + ": " + link);
          }
        }
      }
    }
    return dead;
  }

  private static boolean resolves(Path root, Path page, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]).normalize();
    return target.startsWith(root)
        && Files.exists(target)
        && (parts.length == 1 || anchors(target).contains(parts[1]));
  }

  /** As GitHub makes them from headings. */
  private static List<String> anchors(Path page) throws IOException {
    return firstGroups(HEADING, withoutCodeBlocks(page)).stream()
        .map(text -> text.toLowerCase(Locale.ROOT).replaceAll("(?U)[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String withoutCodeBlocks(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?s)```.*?```", "");
  }

  private static List<String> firstGroups(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
