package org.condorcod.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.condorcod.error.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
  @TempDir Path folder;

  @Test
  void whatIsNotUtf8IsLatin1() {
    assertThat(decode("café\r\n".getBytes(ISO_8859_1))).isEqualTo("café\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "efbbbf", "fffe", "feff", "fffe0000", "1a"})
  void aMarkAloneIsAnEmptyFile(String hex) {
    assertThat(decode(HexFormat.of().parseHex(hex))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"504b030414000000", "fffe410042", "efbbbfe9", "00000000"})
  void binaryAndDamagedFilesAreRefused(String hex) {
    assertThatThrownBy(() -> decode(HexFormat.of().parseHex(hex)))
        .hasFieldOrPropertyWithValue("reason", Reason.FILE_ERROR)
        .hasMessageStartingWith("f is not a text file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void wholeFilesAndLinesAreDecodedAlike(String charset) {
    for (String mark : List.of("", "\uFEFF")) {
      byte[] bytes = (mark + "café\r\nb").getBytes(Charset.forName(charset));
      List<String> lines = new ArrayList<>();
      TextFile.readLines(new ByteArrayInputStream(bytes), "f", 99, lines::add);
      assertThat(lines).containsExactly("café", "b");
      assertThat(decode(bytes)).isEqualTo("café\nb");
    }
  }

  private static String decode(byte[] bytes) {
    return TextFile.read(new ByteArrayInputStream(bytes), "f", 99);
  }

  @Test
  void aFailureNamesTheFile() {
    assertThatThrownBy(() -> TextFile.read(folder.resolve("gone"), 9))
        .hasFieldOrPropertyWithValue("reason", Reason.FILE_ERROR)
        .hasMessageContaining("gone: there is no such file");
    assertThatThrownBy(() -> TextFile.read(folder, 9))
        .hasFieldOrPropertyWithValue("reason", Reason.FILE_ERROR)
        .hasMessageContaining(folder.toString());
  }

  @Test
  void sizeIsLimited() throws IOException {
    Path file = Files.writeString(folder.resolve("f"), "1234");
    assertThat(TextFile.read(file, 4)).isEqualTo("1234");
    assertThatThrownBy(() -> TextFile.read(file, 3))
        .hasFieldOrPropertyWithValue("reason", Reason.LIMIT_EXCEEDED);
  }
}
