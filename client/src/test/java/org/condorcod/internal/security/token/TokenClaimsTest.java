package org.condorcod.internal.security.token;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenClaimsTest {
  @Test
  void readsTheClaimsThatWeUseAndSkipsTheRest() {
    String payload =
        """
        { "aud": ["a", {"sub": "]}"}], "exp": 1.7e9, "cap": true, "iss": "pool.test",
          "scope": "condor:\\/WRITE", "sub": "zo\\u00eb\\"@pool.test" }
        """;

    assertThat(parse(payload))
        .contains(
            new TokenClaims(
                "HS256",
                "POOL",
                "pool.test",
                "zoë\"@pool.test",
                "condor:/WRITE",
                Optional.of(Instant.ofEpochSecond(1_700_000_000))));
  }

  @Test
  void tokenWithNoSubjectGoesByItsId() {
    assertThat(parse("{\"jti\":\"17\"}").orElseThrow().subject()).isEqualTo("17");
  }

  @Test
  void deepNestingNeedsNoStack() {
    String deep = "{\"a\":" + "[".repeat(5000) + "]".repeat(5000) + ",\"sub\":\"me\"}";
    assertThat(parse(deep).orElseThrow().subject()).isEqualTo("me");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{",
        "{\"a\"}",
        "{\"a\":}",
        "{\"a\":1,}",
        "{\"a\":[}",
        "{\"a\":\"\\u12",
        "{\"a\":\"\\q\"}",
        "{}x",
        "{\"exp\":\"soon\"}"
      })
  void malformedJsonIsNoToken(String payload) {
    assertThat(parse(payload)).isEmpty();
  }

  private static Optional<TokenClaims> parse(String payload) {
    return TokenClaims.parse(TestTokens.signedText(TestTokens.of("POOL", payload)));
  }
}
