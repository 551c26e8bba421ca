package org.condorcod.internal.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.condorcod.testing.Checkout;

/**
 * A configuration from {@code cases.txt}, with what it must come to.
 *
 * <p>There, {@code === title} begins a case and its root file, {@code --- path} another file,
 * {@code --- environment} its variables, and {@code --- expect} the values, in which {@code \n} is
 * a line break. {@code DIR} stands for the folder that holds the files.
 */
record Case(String title, Map<String, String> sections) {
  static List<Case> all() throws IOException {
    String text = Files.readString(Checkout.resolve("client/src/test/config/cases.txt"));
    return List.of(text.split("(?m)^=== ", -1)).stream().skip(1).map(Case::parse).toList();
  }

  private static Case parse(String text) {
    String[] titleAndRest = text.split("\n", 2);
    Map<String, String> sections = new LinkedHashMap<>();
    for (String section : ("root\n" + titleAndRest[1]).split("(?m)^--- ", -1)) {
      String[] nameAndText = section.split("\n", 2);
      sections.put(nameAndText[0], nameAndText[1]);
    }
    return new Case(titleAndRest[0], sections);
  }

  /** Writes the files, and returns the environment in which they are to be read. */
  Map<String, String> layOut(Path dir) throws IOException {
    for (String name : sections.keySet()) {
      Files.createDirectories(dir.resolve(name).getParent());
      Files.writeString(dir.resolve(name), section(name, dir));
    }
    Map<String, String> environment = new HashMap<>(pairs("environment", dir));
    environment.put("CONDOR_CONFIG", dir.resolve("root").toString());
    environment.put("HOME", dir.toString());
    return environment;
  }

  Map<String, String> expected(Path dir) {
    return pairs("expect", dir);
  }

  private Map<String, String> pairs(String name, Path dir) {
    Map<String, String> pairs = new LinkedHashMap<>();
    section(name, dir)
        .lines()
        .filter(line -> !line.isEmpty())
        .map(line -> line.split("=", 2))
        .forEach(pair -> pairs.put(pair[0].strip(), pair[1].strip().replace("\\n", "\n")));
    return pairs;
  }

  private String section(String name, Path dir) {
    return sections.getOrDefault(name, "").replaceAll("\\bDIR\\b", dir.toString());
  }

  @Override
  public String toString() {
    return title;
  }
}
