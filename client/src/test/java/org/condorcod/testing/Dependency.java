package org.condorcod.testing;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** One class's use of a class of this project, as {@code jdeps} finds it. */
public record Dependency(String from, String to) {
  private static final Pattern LINE =
      Pattern.compile("(?m)^\\s+(org\\.condorcod\\.\\S+)\\s+-> (org\\.condorcod\\.\\S+)");

  /** Returns those of every class that was compiled together with this one. */
  public static List<Dependency> inModuleOf(Class<?> member)
      throws IOException, URISyntaxException {
    return find(member, "-filter:package");
  }

  /** As {@link #inModuleOf}, with the uses inside each package too. */
  public static List<Dependency> withinModuleOf(Class<?> member)
      throws IOException, URISyntaxException {
    return find(member, "-filter:none");
  }

  private static List<Dependency> find(Class<?> member, String filter)
      throws IOException, URISyntaxException {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    // Class by class, because jdeps would want the whole module path for a module-info.
    try (Stream<Path> files = Files.walk(root(member).resolve("org"))) {
      Stream<String> classes = files.map(Path::toString).filter(name -> name.endsWith(".class"));
      String[] arguments =
          Stream.concat(Stream.of("-verbose:class", filter), classes).toArray(String[]::new);
      if (ToolProvider.findFirst("jdeps").orElseThrow().run(writer, writer, arguments) != 0) {
        throw new AssertionError(output);
      }
    }
    return LINE.matcher(output.toString())
        .results()
        .map(line -> new Dependency(line.group(1), line.group(2)))
        .toList();
  }

  static Path root(Class<?> member) throws URISyntaxException {
    return Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
