package org.condorcod.id;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdFileTest {
  private static final String NAME = "<[::1]:9618?noUDP&sock=s>#1700000000#3#";
  private static final String ID = NAME + "[Integrity=\"YES\";]c0ffee42";
  private static final String QUOTED = '"' + ID.replace("\"", "\\\"") + '"';
  private static final String OTHER = "\"<[::1]:9618?noUDP&sock=s>#1700000000#2#0ddba11\"";
  private static final String AD =
      """
      COD2_ClaimId = %s
      MyAddress = "<[::1]:9618?noUDP&sock=s>"
      Start = Memory < 5 && Cpus > 1
      PublicClaimId = "<[::1]:9618?noUDP&sock=s>#1700000000#1#..."
      ClaimId = %s
      COD3_ClaimId = %2$s
      """
          .formatted(OTHER, QUOTED);

  static Stream<String> holdsTheId() {
    return Stream.of(
        ID,
        "# mine\n\n  " + ID + "  \n\n",
        "# " + OTHER + "\n" + QUOTED,
        ID + "\n" + ID + "\n" + NAME + "...",
        NAME + "...\n" + ID,
        "export CLAIM_ID='" + ID + "'\n",
        "COD3_ClaimId = " + QUOTED,
        ID.replace("<", "").replace(">", ""),
        "(" + ID + ")",
        "12/25/26 09:52:18 slot1: Got a request from <[::1]:4000>\n"
            + "12/25/26 09:52:19 Error: no ClaimId ("
            + NAME
            + "...)\nStartLog:12/25/26 09:52:20 slot1: Finished releasing claim "
            + ID
            + " (owner: 'alice')\n",
        AD,
        AD.replace("ClaimId", "CLAIMID").replace(" = ", "\t=\t"),
        "[\n" + AD.replace("\n", ";\n") + "]",
        "[ " + AD.replace("\n", "; ") + "]",
        "Successfully sent CA_REQUEST_CLAIM to startd at <[::1]:9618>\n"
            + "Result ClassAd written to reply.ad\nID of new claim is: \""
            + ID
            + "\"\n",
        "{\"publicId\":\""
            + NAME
            + "...\",\"id\":"
            + QUOTED
            + ",\"ad\":{\"COD2_ClaimId\":"
            + OTHER
            + "}}",
        "{\n  \"id\": " + QUOTED.replace("<", "\\u003c") + ",\n  \"slot\": \"slot1\"\n}");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void holdsTheId(String text) {
    assertThat(read(text).reveal()).isEqualTo(ID);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
  void savedOnWindows(String charset, @TempDir Path folder) throws Exception {
    byte[] bytes = ("\uFEFF" + AD.replace("\n", "\r\n")).getBytes(Charset.forName(charset));
    assertThat(ClaimId.read(Files.write(folder.resolve("ad"), bytes)).reveal()).isEqualTo(ID);
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments("ids is empty", "\n# nothing\n"),
        arguments("on lines 1 and 3", ID + "\n\n" + OTHER),
        arguments("on lines 5 and 7", AD + "ClaimId = " + OTHER),
        arguments("on line 1", "[{\"id\":" + QUOTED + "},{\"id\":" + OTHER + "}]"),
        arguments("on line 1", ID + " " + OTHER),
        arguments("holds no claim id", AD.substring(0, AD.indexOf("\nClaimId"))),
        arguments("line 5: The claim id is cut short", AD.substring(0, AD.indexOf("ee42"))),
        arguments("line 2: The claim id is broken", ID.replace("ee42", "\nee42")),
        arguments("line 2: The claim id has a sequence", "\n" + ID.replace("#3#", "#x#")),
        arguments("holds no claim id", "{\"error\":\"lost\",\"claimsLeft\":[\"" + NAME + "...\"]}"),
        arguments("holds no claim id", "{\n\"claimsLeft\": [\n\"" + NAME + "...\"\n]\n}"));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource
  void refused(String message, String text) {
    var e = catchThrowableOfType(CodException.class, () -> read(text));

    assertThat(e.reason()).isEqualTo(Reason.INVALID_ID);
    assertThat(e).hasMessageContaining(message).hasMessageNotContainingAny("c0ff", "0ddba11");
  }

  static Stream<String> holdsTwoIds() {
    String other = OTHER.replace("\"", "");
    return Stream.of(
        ID + "\n" + other + "\n",
        NAME + "...\r\n" + other + "\r\n" + ID + "\r\n" + ID,
        AD + "\n" + AD.replace("\nClaimId = " + QUOTED, "\nClaimId = " + OTHER),
        "ID of new claim is: \"" + ID + "\"\nSuccessfully sent\nID of new claim is: " + OTHER,
        "{\"ok\":true,\"claims\":[{\"id\":" + QUOTED + ",\"slot\":\"s\"},{\"id\":" + OTHER + "}]}");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void holdsTwoIds(String text) {
    assertThat(readAll(text)).containsExactly(ClaimId.parse(ID), ClaimId.parse(OTHER));
  }

  static Stream<Arguments> noIdOfAListIsSkipped() {
    return Stream.of(
        arguments("line 2: The claim id is cut short", ID + "\n<192.0.2.7:96"),
        arguments("line 7: The claim id is cut short", AD + "ClaimId = \"<192.0.2.7:9618?no"),
        arguments("on lines 1 and 2", ID + "\n" + ID.replace("c0ffee42", "0ddba11")),
        arguments("on lines 1 and 2", "09:52:19 claim " + ID + "\n09:52:20 claim " + OTHER));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource
  void noIdOfAListIsSkipped(String message, String text) {
    var e = catchThrowableOfType(CodException.class, () -> readAll(text));

    assertThat(e.reason()).isEqualTo(Reason.INVALID_ID);
    assertThat(e).hasMessageContaining(message).hasMessageNotContainingAny("c0ff", "0ddba11");
  }

  @Test
  void theRepliesToTheLargestRequestCanBeRead(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("replies");
    String filler = ("Attribute = \"" + "x".repeat(100) + "\"\n").repeat(50);
    try (var out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < Limits.CLAIMS_AT_ONCE; i++) {
        out.write(filler + "ClaimId = \"<192.0.2.7:9618>#1700000000#" + i + "#c0ffee42\"\n\n");
      }
    }
    assertThat(ClaimId.readAll(file)).hasSize(Limits.CLAIMS_AT_ONCE);

    Files.writeString(file, ID, StandardOpenOption.APPEND);
    var e = catchThrowableOfType(CodException.class, () -> ClaimId.readAll(file));
    assertThat(e.reason()).isEqualTo(Reason.LIMIT_EXCEEDED);
  }

  private static List<ClaimId> readAll(String text) {
    return ClaimId.readAll(new ByteArrayInputStream(text.getBytes(UTF_8)), "ids");
  }

  @Test
  void missingFileIsNamed(@TempDir Path folder) {
    var e = catchThrowableOfType(CodException.class, () -> ClaimId.read(folder.resolve("gone")));

    assertThat(e.reason()).isEqualTo(Reason.FILE_ERROR);
    assertThat(e).hasMessageContaining("gone");
  }

  private static ClaimId read(String text) {
    return ClaimId.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "ids");
  }
}
