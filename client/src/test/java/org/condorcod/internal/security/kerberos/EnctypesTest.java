package org.condorcod.internal.security.kerberos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.condorcod.internal.config.Config;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnctypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "other = x | [18, 17, 20, 19]",
        "permitted_enctypes = aes128-cts-hmac-sha1-96, aes256-cts rc4-hmac | [18, 17]",
        "permitted_enctypes = DEFAULT -aes-sha1 +aes128-sha1 | [17, 20, 19]",
        "permitted_enctypes = aes;default_tgs_enctypes = aes256-sha2 | [20]"
      })
  void areAskedForInMitsOrderAsFarAsTheSitePermits(
      String lines, String numbers, @TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(folder.resolve("conf"), "[libdefaults]\n" + lines.replace(';', '\n'));
    var conf =
        new Krb5Conf(
            Config.load(
                Map.of("CONDOR_CONFIG", "ONLY_ENV", "KRB5_CONFIG", file.toString()), Map.of()));

    assertThat(SessionKey.Type.allowedBy(conf).stream().map(type -> type.number).toList())
        .hasToString(numbers);
  }
}
