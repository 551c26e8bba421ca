package org.condorcod.id;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;

class IdPropertiesTest {
  private static final String KEY = "c0ffee42deadbeef";

  /** What an address is made from, and how HTCondor would write it. */
  record Parts(List<InetSocketAddress> endpoints, String sock, String network, int broker) {
    String text() {
      return "<"
          + written(endpoints.get(0))
          + "?CCBID="
          + encoded(contact())
          + "&PrivNet="
          + encoded(network)
          + "&addrs="
          + endpoints.stream().map(e -> written(e).replace(':', '-')).collect(joining("+"))
          + "&noUDP&sock="
          + sock
          + ">";
    }

    String contact() {
      return written(endpoints.get(0)) + "?sock=collector#" + broker;
    }

    private static String written(InetSocketAddress endpoint) {
      String host = endpoint.getHostString();
      return (host.contains(":") ? "[" + host + "]" : host) + ":" + endpoint.getPort();
    }

    private static String encoded(String value) {
      return value
          .chars()
          .mapToObj(
              c ->
                  Character.isLetterOrDigit(c) || "._-:[]+".indexOf(c) >= 0 || c == '#'
                      ? Character.toString(c)
                      : String.format(Locale.ROOT, "%%%02x", c))
          .collect(joining());
    }
  }

  @Provide
  Arbitrary<Parts> addresses() {
    Arbitrary<String> hosts =
        Arbitraries.oneOf(
            Arbitraries.integers().between(0, 255).map(n -> "192.0.2." + n),
            Arbitraries.integers()
                .between(0, 65_535)
                .map(n -> "2001:db8::" + Integer.toHexString(n)),
            Arbitraries.strings().withChars("abIi0-").ofMaxLength(9).map(s -> "ep" + s + ".test"));
    return Combinators.combine(
            Combinators.combine(hosts, Arbitraries.integers().between(1, 65_535))
                .as(InetSocketAddress::createUnresolved)
                .list()
                .ofMinSize(1)
                .ofMaxSize(4),
            Arbitraries.strings().withChars("aZ9_.-").ofMaxLength(20).map(s -> "s" + s),
            Arbitraries.strings().withCharRange(' ', '~').ofMinLength(1).ofMaxLength(12),
            Arbitraries.integers().greaterOrEqual(0))
        .as(Parts::new);
  }

  @Provide
  Arbitrary<String> ids() {
    Arbitrary<String> info =
        Arbitraries.of(
                "Integrity=\"YES\";",
                "Encryption=\"NO\";",
                "CryptoMethods=\"3DES\";",
                "CryptoMethodsList=\"AES.BLOWFISH\";",
                "ShortVersion=\"25.1.0\";",
                "SessionExpires=1700003600;")
            .list()
            .uniqueElements()
            .map(entries -> entries.isEmpty() ? "" : "[" + String.join("", entries) + "]");
    Arbitrary<Integer> numbers = Arbitraries.integers().greaterOrEqual(0);
    return Combinators.combine(addresses(), numbers, numbers, info)
        .as(
            (at, born, sequence, terms) ->
                at.text() + "#" + born + "#" + sequence + "#" + terms + KEY);
  }

  @Property(tries = 300, seed = "1")
  void addressGivesBackItsParts(@ForAll("addresses") Parts parts) {
    var address = DaemonAddress.parse(parts.text());

    assertThat(address).hasToString(parts.text());
    assertThat(address.endpoints()).isEqualTo(parts.endpoints());
    assertThat(address.sharedPortId()).contains(parts.sock());
    assertThat(address.privateNetwork()).contains(parts.network());
    assertThat(address.brokers()).containsExactly(parts.contact());
  }

  @Property(tries = 300, seed = "2")
  void idSurvivesEveryWayThatItIsWritten(@ForAll("ids") String text) {
    var id = ClaimId.parse(text);
    String ad = String.join("\n", ClassAd.builder().set("ClaimId", text).build().lines());

    assertThat(id.reveal()).isEqualTo(text);
    assertThat(ClaimId.parse(id.toString())).isEqualTo(id.publicForm());
    assertThat(ClaimId.parse(text.replace("\"", ""))).isEqualTo(id);
    assertThat(ClaimId.read(new ByteArrayInputStream(ad.getBytes(UTF_8)), "ad")).isEqualTo(id);
  }

  @Property(tries = 2000, seed = "3")
  void damageNeverShowsTheKey(
      @ForAll("ids") String text,
      @ForAll @IntRange(max = 200) int fromEnd,
      @ForAll @IntRange(max = 40) int removed,
      @ForAll("marks") String inserted) {
    int to = Math.max(0, text.length() - fromEnd);
    String damaged = text.substring(0, Math.max(0, to - removed)) + inserted + text.substring(to);
    String shown;
    try {
      var id = ClaimId.parse(damaged);
      shown = id + " " + id.session();
    } catch (CodException e) {
      shown = e.getMessage();
    }
    assertThat(shown).doesNotContain(KEY).matches("[ -~]*");
  }

  @Provide
  Arbitrary<String> marks() {
    return Arbitraries.strings().withChars("<>#[]\"\\;&=%? \n\u001b").ofMaxLength(2);
  }
}
