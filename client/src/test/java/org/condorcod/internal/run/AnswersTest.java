package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnswersTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 70_000, 1 << 20})
  void cutsAtEachMarkHoweverTheBytesAreSplit(int size) throws Exception {
    List<String> sent =
        List.of("", "\001", "a\001mar\001mark", "\002" + "x".repeat(200_000) + "\001m");
    byte[] bytes = (String.join("\001mark\002", sent) + "\001mark\002unfinished").getBytes(UTF_8);
    try (var answers = new Answers("mark")) {
      for (int at = 0; at < bytes.length; at += size) {
        answers.write(bytes, at, Math.min(size, bytes.length - at));
      }

      for (String expected : sent) {
        try (Spool answer = answers.poll(Duration.ZERO)) {
          assertThat(answer.read()).hasBinaryContent(expected.getBytes(UTF_8));
        }
      }
      assertThat(answers.poll(Duration.ZERO)).isNull();
    }
  }
}
