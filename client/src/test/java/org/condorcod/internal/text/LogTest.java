package org.condorcod.internal.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class LogTest {
  @Test
  void reachesTheProgramsLoggingWithKeysHidden() {
    List<String> logged = new ArrayList<>();
    Logger logger = Logger.getLogger(LogTest.class.getName());
    logger.setUseParentHandlers(false);
    logger.setFilter(entry -> logged.add(entry.getLevel() + " " + entry.getMessage()));
    Log log = Log.of(LogTest.class);

    logger.setLevel(Level.INFO);
    log.debug(() -> fail("a message was built for nobody"));
    log.warn("<a:1>#2#3#00ff {0}");
    logger.setLevel(Level.FINE);
    log.debug(() -> "<a:1>#2#4#00ff");

    assertThat(logged).containsExactly("WARNING <a:1>#2#3#... {0}", "FINE <a:1>#2#4#...");
  }
}
