package org.condorcod.internal.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.condorcod.internal.text.TextFile;

/** Reads arbitrary bytes as configuration, without letting them lead to this machine's files. */
public final class OneFile {
  private OneFile() {}

  /** Carries out the statements, then reads each setting in each way. */
  public static void read(byte[] bytes) {
    Lines lines =
        new Lines(TextFile.read(new ByteArrayInputStream(bytes), "input", bytes.length), "input");
    for (String line = lines.next(); line != null; line = lines.next()) {
      if (Settings.key(line).contains("INCLUDE")) {
        return;
      }
    }
    Settings settings = new Settings(Map.of("VARIABLE", "value"), "coduser");
    Parser parser = new Parser(settings);
    parser.define("TOOL.NETWORK_HOSTNAME", "ep.example.org", "the test");
    try {
      Path file = Files.createTempFile("condor_config", null);
      try {
        parser.read(Files.write(file, bytes).toString(), true, "the test");
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (String name : List.copyOf(settings.keys())) {
      String value = new Macros(settings).value(name);
      Values.words(value);
      Values.truth(value);
      Values.number(value);
    }
  }
}
