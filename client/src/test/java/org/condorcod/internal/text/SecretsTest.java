package org.condorcod.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SecretsTest {
  private static final String PUBLIC = "<[::1]:9618?CCBID=198.51.100.2:9618#41>#1700000000#5#";
  private static final String KEY = "00ff00ff";
  private static final String INFO = "[Encryption=\"YES\";CryptoMethodsList=\"AES.3DES\";]";

  @Test
  void hidesTheKeyOfEveryKindOfId() {
    String escaped = INFO.replace("\"", "\\\"");
    for (String info :
        List.of("", "[]", INFO, escaped, INFO.replace("\"", ""), "[A=\"]\";]", "[V=\"8 x\";]\n")) {
      String id = PUBLIC + info + KEY;
      assertThat(Secrets.hide("ClaimId (" + id + ") not found: [" + id + "], " + id + "."))
          .isEqualTo("ClaimId (%1$s...) not found: [%1$s...], %1$s....", PUBLIC);
    }
  }

  @Test
  void hidesItWhereAShellHasEscapedTheId() {
    String escaped = (PUBLIC + INFO + KEY).replaceAll("[^\\w.]", "\\\\$0");
    assertThat(Secrets.hide(escaped)).endsWith("\\#1700000000\\#5\\#...");
  }

  @Test
  void hidesTheSignatureOfAToken() {
    String token = "eyJhbGci.eyJzdWIi.";
    for (String before : List.of("", "Bearer ", "Bearer%20", "\\n")) {
      assertThat(Secrets.hide(before + token + "c2ln-_A next"))
          .isEqualTo(before + token + "... next");
    }
  }

  @Test
  void leavesOtherTextAlone() {
    for (String text : List.of(PUBLIC + "...", "<192.0.2.7:9618>#1700000000#4", "ep.example.org")) {
      assertThat(Secrets.hide(text)).isEqualTo(text);
    }
  }

  /** With quadratic time these would take hours. */
  @Test
  void copesWithLongNearMatches() {
    for (String part : List.of("#1", "#1#2#[", "]", "] ", "eyJ", ".eyJ-", "\\", "1")) {
      String text = "#1#2#[" + part.repeat(1_000_000) + " " + PUBLIC + KEY;
      assertThat(Secrets.hide(text).endsWith(PUBLIC + "...")).isTrue();
    }
  }
}
