package org.condorcod.id;

import static java.net.InetSocketAddress.createUnresolved;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DaemonAddressTest {
  @Test
  void addrsListsEveryEndpoint() {
    var address =
        DaemonAddress.parse(
            "<192.0.2.7:9618?addrs=192.0.2.7-9618+[2001-db8--7]-9618&alias=ep.example.org&noUDP>");

    assertThat(address.endpoints())
        .containsExactly(
            createUnresolved("192.0.2.7", 9618), createUnresolved("2001:db8::7", 9618));
    assertThat(address.alias()).contains("ep.example.org");
    assertThat(address.sharedPortId()).isEmpty();
  }

  @Test
  void onlyPercentIsDecodedAndSemicolonSeparates() {
    var address = DaemonAddress.parse("<192.0.2.7:9618?PrivNet=a+b%20c%2B;sock=old;sock=startd_7>");

    assertThat(address.privateNetwork()).contains("a+b c+");
    assertThat(address.sharedPortId()).contains("startd_7");
  }

  @Test
  void severalBrokersKeepTheirOwnParameters() {
    var address =
        DaemonAddress.parse(
            "<192.0.2.7:9618?CCBID=198.51.100.2:9618%3fsock%3dcollector#41%20198.51.100.3:9618#7>");

    assertThat(address.brokers())
        .containsExactly("198.51.100.2:9618?sock=collector#41", "198.51.100.3:9618#7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"#1#1", "#1#22#3", "#1#2#3#4"})
  void aTunnelHasSeveralNumbers(String numbers) {
    String address = "<192.0.2.7:9618?CCBID=198.51.100.2:9618%3fsock%3dc" + numbers + "&noUDP>";
    String whole = address + "#1700000000#3#00ff00ff";
    ClaimId id = ClaimId.parse(whole);

    assertThat(id.address()).isEqualTo(DaemonAddress.parse(address));
    assertThat(id.address().brokers()).containsExactly("198.51.100.2:9618?sock=c" + numbers);
    assertThat(id.sequence()).isEqualTo(3);
    assertThat(ClaimId.hideKeys("id " + whole + " ok")).isEqualTo("id " + id + " ok");
  }

  @Test
  void privateAddressIsAnAddress() {
    var address =
        DaemonAddress.parse(
            "<192.0.2.7:9618?PrivAddr=%3c127.0.0.1:9700%3fsock%3dstartd_7%3e&PrivNet=lab"
                + "&alias=ep.example.org>");

    assertThat(address.privateAddress())
        .contains(DaemonAddress.parse("127.0.0.1:9700?sock=startd_7"));
    assertThat(address.privateNetwork()).contains("lab");
    assertThat(address.alias()).contains("ep.example.org");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[::1]:9618", " '<[::1]:9618>'\r\n", "MyAddress = \"<[::1]:9618>\""})
  void bareOrPasted(String text) {
    var address = DaemonAddress.parse(text);

    assertThat(address).hasToString("<[::1]:9618>");
    assertThat(address.host()).isEqualTo("::1");
    assertThat(address.endpoints()).containsExactly(createUnresolved("::1", 9618));
  }

  @ParameterizedTest
  @CsvSource({
    "<a:1>, <a:1?sock=new>",
    "<a:1?>, <a:1?sock=new>",
    "<a:1?sock=old&noUDP;alias=b>, <a:1?noUDP&alias=b&sock=new>"
  })
  void sharedPortIdIsReplaced(String before, String after) {
    assertThat(DaemonAddress.parse(before).withSharedPortId("new")).hasToString(after);
  }

  @Test
  void sharedPortIdCannotAddParameters() {
    var address = DaemonAddress.parse("<a:1>");
    var e = catchThrowableOfType(CodException.class, () -> address.withSharedPortId("x&alias=b"));
    assertThat(e.reason()).isEqualTo(Reason.INVALID_ADDRESS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                          | is empty
          ep.example.org              | has no port
          <[::1]>                     | has no port
          <a:0>                       | from 1 to 65535
          <a:65536>                   | from 1 to 65535
          <a:٩٦١٨>                    | from 1 to 65535
          ::1:9618                    | not in square brackets
          <[a.b]:1>                   | no IPv6 address
          <:9618>                     | neither a name nor
          <a b:1>                     | neither a name nor
          <a:1?addrs=a-1              | does not end with
          <a:1?addrs=a>               | addrs=
          <a:1?sock=..%2fetc>         | sock=
          <a:1?sock=..>               | sock=
          <a:1?alias=a%20b>           | alias=
          <a:1?PrivNet=%1b[2J>        | control character
          <a:1?PrivNet=%4>            | hexadecimal
          <a:1?x="y">                 | stray character
          <a:1?CCBID=b:1>             | broker#number
          <a:1?PrivAddr=%3cb%3e>      | PrivAddr= that has no port
          <a:1>#1700000000#3#...      | as a claim id does
          """)
  void malformedAddressIsExplained(String text, String cause) {
    var e = catchThrowableOfType(CodException.class, () -> DaemonAddress.parse(text));

    assertThat(e.reason()).isEqualTo(Reason.INVALID_ADDRESS);
    assertThat(e).hasMessageContaining(cause);
  }

  @Test
  void lengthIsLimited() {
    String longest = "<a:1?x=" + "y".repeat(Limits.ADDRESS_CHARS - 8) + ">";

    assertThat(DaemonAddress.parse(longest).port()).isEqualTo(1);
    var e = catchThrowableOfType(CodException.class, () -> DaemonAddress.parse(longest + " "));
    assertThat(e.reason()).isEqualTo(Reason.LIMIT_EXCEEDED);
  }
}
