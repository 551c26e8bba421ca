package org.condorcod.cli.internal.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.condorcod.cli.internal.io.Output;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class StatusMarkTest {
  private final StatusMark status = new StatusMark();

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 39, 40, 41, 100_000})
  void removesTheMarkAndNothingElseHoweverItIsCut(int piece) throws IOException {
    Process shell = new ProcessBuilder("/bin/sh", "-c", status.trap() + "; exit 143").start();
    String mark = new String(shell.getErrorStream().readAllBytes(), ISO_8859_1);
    var almost = new StringBuilder("x".repeat(65_000));
    for (int length = 1; length < mark.length(); length++) {
      almost.append(mark, 0, length);
    }

    assertThat(copied(almost.toString(), piece)).isEqualTo(almost.toString());
    assertThat(status.status()).isEmpty();
    assertThat(copied(almost + mark + "7 later", piece)).isEqualTo(almost + "7 later");
    assertThat(status.status()).hasValue(143);
  }

  private String copied(String text, int piece) throws IOException {
    var in =
        new ByteArrayInputStream(text.getBytes(ISO_8859_1)) {
          @Override
          public synchronized int read(byte[] bytes, int offset, int length) {
            return super.read(bytes, offset, Math.min(length, piece));
          }
        };
    var out = new ByteArrayOutputStream();
    status.copy(in, new Output(out, Output.STDERR));
    return out.toString(ISO_8859_1);
  }
}
