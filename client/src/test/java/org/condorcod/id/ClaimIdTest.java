package org.condorcod.id;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimIdTest {
  private static final String KEY = "c0ffee42";
  private static final String NAME = "<192.0.2.7:9618?noUDP&sock=startd_7_ab>#1700000000#3";
  private static final String INFO =
      "[Integrity=\"YES\";Encryption=\"NO\";ShortVersion=\"23.9.6\";CryptoMethods=\"3DES\";"
          + "SessionExpires=1700003600;ValidCommands=\"443\";]";
  private static final String BATCH = NAME + "#" + INFO + KEY;

  @Test
  void addressEndsAtItsBracketThoughItHoldsAHash() {
    String text =
        "<192.0.2.7:9618?CCBID=198.51.100.2:9618#41&sock=startd_7_ab>#1700000000#3#00ff00ff";
    var id = ClaimId.parse(text);

    assertThat(id.address().brokers()).containsExactly("198.51.100.2:9618#41");
    assertThat(id.address().sharedPortId()).contains("startd_7_ab");
    assertThat(id.birthdate()).isEqualTo(Instant.ofEpochSecond(1_700_000_000));
    assertThat(id.sequence()).isEqualTo(3);
    assertThat(id.session()).isEmpty();
    assertThat(id.reveal()).isEqualTo(text);
    assertThat(id).hasToString(text.replace("00ff00ff", "..."));
  }

  @Test
  void listOfCiphersWinsAndTheExpiryCounts() {
    var id =
        ClaimId.parse(
            "<[::1]:9618>#1700000000#5#[CryptoMethods=\"3DES\";"
                + "CryptoMethodsList=\"AES.BLOWFISH.3DES\";SessionExpires=1700003600;]00ff");
    SessionInfo session = id.session().orElseThrow();

    assertThat(id.address().host()).isEqualTo("::1");
    assertThat(session.cryptoMethods()).containsExactly("AES", "BLOWFISH", "3DES");
    assertThat(session.expires()).contains(Instant.ofEpochSecond(1_700_003_600));
    assertThat(session.encryption()).isEmpty();
    assertThat(id).hasToString("<[::1]:9618>#1700000000#5#...");
  }

  @Test
  void sessionInfoHasItsTermsButNotTheKey() {
    SessionInfo session = ClaimId.parse(BATCH).session().orElseThrow();

    assertThat(session.integrity()).contains(true);
    assertThat(session.encryption()).contains(false);
    assertThat(session.version()).contains("23.9.6");
    assertThat(session.cryptoMethods()).containsExactly("3DES");
    assertThat(session.attributes()).hasSize(6).containsEntry("ValidCommands", "443");
    assertThat(session).hasToString(INFO);
  }

  @Test
  void namesInSessionInfoIgnoreCase() {
    var id = ClaimId.parse(NAME + "#[INTEGRITY=\"yes\";cryptomethods=\"blowfish\";]" + KEY);

    assertThat(id.session().orElseThrow().integrity()).contains(true);
    assertThat(id.session().orElseThrow().cryptoMethods()).isEqualTo(List.of("BLOWFISH"));
  }

  @Test
  void oldestFormHasNoKeyAndIsNotPublic() {
    var id = ClaimId.parse("<192.0.2.7:9618>#1700000000#4");

    assertThat(id.sequence()).isEqualTo(4);
    assertThat(id.isPublic()).isFalse();
    assertThat(id.reveal()).isEqualTo("<192.0.2.7:9618>#1700000000#4");
  }

  @Test
  void publicFormNamesTheClaimOnly() {
    var whole = ClaimId.parse(BATCH);
    var fromLog = ClaimId.parse(NAME + "#...");

    assertThat(fromLog.isPublic()).isTrue();
    assertThat(fromLog).isEqualTo(whole.publicForm()).isNotEqualTo(whole);
    assertThat(ClaimId.parse(NAME + "#…")).isEqualTo(fromLog);
    assertThat(whole.publicForm().reveal()).isEqualTo(NAME + "#...");
  }

  static Stream<String> pasted() {
    String escaped = BATCH.replace("\"", "\\\"");
    return Stream.of(
        BATCH + "\r",
        " \t" + BATCH + "\r\n",
        "'" + BATCH + "'",
        "\"" + escaped + "\"",
        "ClaimId = \"" + escaped + "\"\n",
        "  CLAIMID=\"" + escaped + "\";",
        "ID of new claim is: \"" + BATCH + "\"",
        "\"id\": \"" + escaped.replace("<", "\\u003c").replace("&", "\\u0026") + "\",",
        "\uFEFF`" + BATCH + "`\u00a0",
        "“" + BATCH.replace("=\"", "=“").replace("\";", "”;") + "”",
        BATCH.replaceAll("[<>#&;?\"\\[\\]]", "\\\\$0"),
        BATCH.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
        "\"" + BATCH.replace("\"", "\"\"") + "\"",
        BATCH.replace("\"", ""),
        BATCH.substring(1),
        "(" + BATCH + ")",
        "[" + BATCH + "]",
        "Try " + BATCH + ".",
        BATCH + " (owner: 'alice')",
        "12/25/26 09:52:19 slot1: Finished releasing claim " + BATCH + " (owner: 'alice')",
        "Request from <192.0.2.9:4000> for " + NAME + "#... gave " + BATCH,
        BATCH.replace("<", "").replace(">", ""));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void pasted(String text) {
    assertThat(ClaimId.parse(text).reveal()).isEqualTo(BATCH);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(@#...)",
        "12/25/26 09:52:19 Error: can't find resource with ClaimId (@#...) for 443 (RELEASE_CLAIM)",
        "12/25/26 09:52:19 (pid:71) closed for claim @#.... Will retry",
        "12/25/26 09:52:19 SECMAN: SetSessionExpiration failed to find session @"
      })
  void aLogGivesThePublicForm(String line) {
    assertThat(ClaimId.parse(line.replace("@", NAME))).isEqualTo(ClaimId.parse(BATCH).publicForm());
  }

  static Stream<Arguments> malformed() {
    return Stream.of(
        arguments("one of several", "ClaimId (" + BATCH + ") is not (<a:1>#1700000000#4#...)"),
        arguments("is empty", "\"\""),
        arguments("lost the '>'", BATCH.substring(0, BATCH.indexOf('&'))),
        arguments("cut short after its address", BATCH.substring(0, BATCH.indexOf('#'))),
        arguments("inside its session info", BATCH.substring(0, BATCH.indexOf(';'))),
        arguments("before its sequence", "<a:1>#1700000000"),
        arguments("before its key", NAME + "#"),
        arguments("before its key", NAME + "#" + INFO),
        arguments("does not begin with an address", KEY),
        arguments("lost the '>'", "a:1?CCBID=b:2#41#1700000000#3#" + KEY),
        arguments("cannot be restored", NAME + "#[Integrity=YES;Novel=7;]" + KEY),
        arguments("neither YES nor NO", NAME + "#[Integrity=\"" + KEY + "\";]" + KEY),
        arguments("not a time", NAME + "#[SessionExpires=99999999999999999999;]" + KEY),
        arguments("Name=value", NAME + "#[" + KEY + "]" + KEY),
        arguments("birthdate that is not", "<a:1>#" + KEY + "#3#" + KEY),
        arguments("sequence that is not", "<a:1>#1700000000#" + KEY),
        arguments("unexpected text", BATCH + " please"),
        arguments("unexpected text", BATCH + "\u001b"),
        arguments("stray character", "<a:1?x=#1700000000#3#" + KEY + ">#1#2#..."),
        arguments("has a port", "<a:" + KEY + ">#1700000000#3#" + KEY));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource
  void malformed(String cause, String text) {
    var e = catchThrowableOfType(CodException.class, () -> ClaimId.parse(text));

    assertThat(e.reason()).isEqualTo(Reason.INVALID_ID);
    assertThat(e).hasMessageContainingAll(cause, "single quotes").hasNoCause();
    assertThat(e).hasMessageNotContaining(KEY);
  }

  @Test
  void lengthIsLimited() {
    String text = NAME + "#" + "k".repeat(Limits.ID_CHARS);
    var e = catchThrowableOfType(CodException.class, () -> ClaimId.parse(text));
    assertThat(e.reason()).isEqualTo(Reason.LIMIT_EXCEEDED);
  }
}
