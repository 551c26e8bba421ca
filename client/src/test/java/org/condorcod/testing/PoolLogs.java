package org.condorcod.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.condorcod.internal.text.Secrets;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/** Adds to a test's failure the last log lines of the pools that it used. JUnit finds it itself. */
public final class PoolLogs implements BeforeEachCallback, TestExecutionExceptionHandler {
  private static final int LINES = 15;
  private static final Map<Path, Supplier<String>> USED = new ConcurrentHashMap<>();

  static void inUse(Path pool) {
    USED.putIfAbsent(pool, () -> tails(pool));
  }

  /** Reads the logs now, because try-with-resources removes a pool before its test fails. */
  static void keep(Path pool) {
    String tails = tails(pool);
    USED.put(pool, () -> tails);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    USED.clear();
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    if (!(failure instanceof TestAbortedException)) {
      for (Supplier<String> tails : USED.values()) {
        Throwable logs = new Throwable(tails.get());
        logs.setStackTrace(new StackTraceElement[0]);
        failure.addSuppressed(logs);
      }
    }
    throw failure;
  }

  private static String tails(Path pool) {
    StringBuilder text = new StringBuilder("The logs of " + pool);
    try (DirectoryStream<Path> logs =
        Files.newDirectoryStream(pool.resolve("log"), "{Start,Collector,SharedPort}*Log*")) {
      for (Path log : logs) {
        List<String> lines = Files.readAllLines(log, ISO_8859_1);
        text.append("\n--- ").append(log.getFileName()).append('\n');
        text.append(
            String.join("\n", lines.subList(Math.max(0, lines.size() - LINES), lines.size())));
      }
    } catch (IOException e) {
      text.append("\ncannot be read: ").append(e);
    }
    return Secrets.hide(text.toString());
  }
}
