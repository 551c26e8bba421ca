package org.condorcod.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.Finding;
import org.condorcod.Finding.Level;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The startds that no test can run. */
class KnownFaultsTest {
  @ParameterizedTest
  @CsvSource({
    "8.8.3, A = 1, OK, ids that name neither",
    "8.9.11, A = 1, OK, itself",
    "8.9.12, A = 1, WARNING, says Success",
    "23.9.6, 'OpSys = \"WINDOWS\"', PROBLEM, runs WINDOWS",
    "25.14.1, CODJobControlWorks = true, OK, itself",
    "24.0.23, A = 1, WARNING, says Success",
    "24.0.24, A = 1, WARNING, newer than we know",
    "24.12.24, A = 1, WARNING, newer than we know",
    "25.0.13, A = 1, WARNING, says Success",
    "25.0.14, A = 1, WARNING, newer than we know",
    "25.14.9, A = 1, WARNING, says Success",
    "26.0.0, A = 1, WARNING, newer than we know"
  })
  void goesByTheSlotsAd(String version, String attribute, Level jobControl, String words) {
    List<Finding> findings = new KnownFaults(slot(version, attribute), List.of(), true).findings();

    assertThat(findings.get(0).level()).isEqualTo(jobControl);
    assertThat(findings).anyMatch(finding -> finding.found().contains(words));
  }

  @Test
  void namesAClaimThatIsFalselyIdle() {
    ClaimId id = ClaimId.parse("<192.0.2.7:9618>#1700000000#3#00ff");
    ClassAd ad =
        ClassAd.builder()
            .set("CODClaims", "COD3")
            .set("COD3_ClaimId", id.reveal())
            .set("COD3_ClaimState", "Idle")
            .set("COD3_JobId", "1.0")
            .build();
    List<ClaimSnapshot> claims = ClaimSnapshot.allOn(ad, id.address());

    assertThat(new KnownFaults(slot("23.9.6", "A = 1"), claims, true).findings())
        .last()
        .extracting(Finding::found)
        .asString()
        .endsWith("#1700000000#3#...");
  }

  private static ClassAd slot(String version, String attribute) {
    return ClassAd.parse("CondorVersion = \"$CondorVersion: " + version + " $\"\n" + attribute);
  }
}
