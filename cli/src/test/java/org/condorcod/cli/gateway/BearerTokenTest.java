package org.condorcod.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.condorcod.error.CodException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BearerTokenTest {
  private static final String TOKEN = "not-a-real-bearer-token";

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void isReadAsEditorsSaveIt(String encoding) throws IOException {
    for (String text : List.of(TOKEN, "\uFEFF" + TOKEN + "\r\n", "\t" + TOKEN + " \n\n")) {
      Path file = write(text.getBytes(Charset.forName(encoding)), "rw-r-----");
      assertThat(BearerToken.read(file).matches(TOKEN)).isTrue();
    }
  }

  @Test
  void refusesTextThatIsNoTokenWithoutQuotingIt() throws IOException {
    for (String text : List.of("", "real", TOKEN + "\n" + TOKEN, TOKEN + "é", TOKEN.repeat(9999))) {
      Path file = write(text.getBytes(UTF_8), "rw-------");
      assertThatThrownBy(() -> BearerToken.read(file))
          .isInstanceOf(CodException.class)
          .hasMessageContaining("one word of 16 to 1024")
          .hasMessageNotContaining("real");
    }
  }

  @Test
  void refusesAFileThatEveryoneCanRead() throws IOException {
    Path file = write(TOKEN.getBytes(UTF_8), "rw-r--r--");
    assertThatThrownBy(() -> BearerToken.read(file)).hasMessageContaining("chmod 600");
  }

  @Test
  void refusesAFolder() {
    assertThatThrownBy(() -> BearerToken.read(dir)).hasMessageContaining("cannot be read");
  }

  private Path write(byte[] bytes, String permissions) throws IOException {
    return Files.setPosixFilePermissions(
        Files.write(dir.resolve("bearer"), bytes), PosixFilePermissions.fromString(permissions));
  }
}
