package org.condorcod.internal.security.ssl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertificatesTest {
  @ParameterizedTest
  @CsvSource({
    "ep.example.org, EP.Example.ORG., true",
    "LINUX.example.org, linux.example.org, true",
    "*.example.org, ep.example.org, true",
    "ep*.example.org, ep7.example.org, true",
    "ep*.example.org, ap7.example.org, false",
    "*7.example.org, ep7.example.org, false",
    "*.example.org, example.org, false",
    "*.example.org, a.ep.example.org, false",
    "ep.example.org, ep.example.org.test, false",
    "\u212A.example.org, k.example.org, false"
  })
  void wildcardStandsForTheEndOfOneLabel(String pattern, String host, boolean matches) {
    assertThat(Certificates.matches(pattern, host)).isEqualTo(matches);
  }
}
