package org.condorcod.internal.locate;

import java.util.Map;
import org.condorcod.fuzz.Scratch;

/** Passes a fuzzer's input to the parser of {@code COLLECTOR_HOST}. No name is looked up. */
public final class CollectorListFuzzing {
  private CollectorListFuzzing() {}

  /** Whether the text names a collector. Macros are skipped: they could look up this host. */
  public static boolean hosts(String text) {
    return !text.contains("$")
        && !CollectorList.configured(Scratch.config(Map.of("_CONDOR_CONDOR_HOST", text)), 9618)
            .isEmpty();
  }
}
