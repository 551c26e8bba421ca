package org.condorcod.testing;

import java.io.IOException;
import java.net.URISyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The shape of a module's code: its cycles of classes, and the size of its packages. */
public final class Structure {
  private Structure() {}

  /** Returns each group of top-level classes that all depend on one another. */
  public static List<Set<String>> cycles(Class<?> inModuleOf)
      throws IOException, URISyntaxException {
    Map<String, Set<String>> uses = new TreeMap<>();
    for (Dependency use : Dependency.withinModuleOf(inModuleOf)) {
      uses.computeIfAbsent(topLevel(use.from()), from -> new TreeSet<>()).add(topLevel(use.to()));
    }
    Map<String, Set<String>> reaches = new TreeMap<>();
    uses.keySet().forEach(name -> reaches.put(name, reachedFrom(name, uses)));
    Set<Set<String>> cycles = new LinkedHashSet<>();
    reaches.forEach(
        (name, reached) -> {
          Set<String> cycle = new TreeSet<>(reached);
          cycle.removeIf(other -> !reaches.getOrDefault(other, Set.of()).contains(name));
          if (cycle.size() > 1) {
            cycles.add(cycle);
          }
        });
    return List.copyOf(cycles);
  }

  private static Set<String> reachedFrom(String start, Map<String, Set<String>> uses) {
    Set<String> reached = new TreeSet<>();
    Deque<String> next = new ArrayDeque<>(uses.get(start));
    while (!next.isEmpty()) {
      String name = next.pop();
      if (reached.add(name)) {
        next.addAll(uses.getOrDefault(name, Set.of()));
      }
    }
    return reached;
  }

  private static String topLevel(String className) {
    return className.replaceFirst("\\$.*", "");
  }
}
