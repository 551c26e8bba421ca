package org.condorcod.internal.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.condorcod.Finding;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.startd.CondorVersion;
import org.condorcod.internal.startd.StartdSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteSettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "25.0.1 | BASE_CGROUP=htcondor | Nothing limits | CGROUP_HARD_MEMORY_LIMIT_EXPR",
        "25.0.1 | BASE_CGROUP=h;CGROUP_MEMORY_LIMIT_POLICY=custom;CGROUP_HARD_MEMORY_LIMIT_EXPR=2 * Memory | Nothing limits | ?: 2048",
        "25.0.1 | CGROUP_ALL_DAEMONS=True | kills any other | STARTD.CGROUP_ALL_DAEMONS = false",
        "25.0.1 | STARTD_ENFORCE_DISK_LIMITS=true | thick LVM volume | LVM_USE_THIN_PROVISIONING = true",
        "23.9.6 | USE_PID_NAMESPACES=true | PID namespace | USE_PID_NAMESPACES = false",
        "23.9.6 | SINGULARITY_JOB=TARGET.Image =!= undefined | containers | SINGULARITY_JOB ="
      })
  void warnsAndGivesTheAdministratorsLine(
      String version, String settings, String found, String advice) {
    assertThat(warnings(version, settings, 0))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.found()).contains(found);
              assertThat(finding.advice().orElseThrow()).contains(advice);
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "25.0.1 | BASE_CGROUP=h;CGROUP_MEMORY_LIMIT_POLICY=custom;CGROUP_HARD_MEMORY_LIMIT_EXPR=Memory ?: 400",
        "23.9.6 | CGROUP_ALL_DAEMONS=true",
        "25.0.1 | SINGULARITY_JOB=(true) && MY.Name =!= undefined",
        "25.0.1 | CGROUP_ALL_DAEMONS=FALSE",
        "23.9.6 | STARTD_ENFORCE_DISK_LIMITS=true",
        "25.0.1 | STARTD_ENFORCE_DISK_LIMITS=true;LVM_USE_THIN_PROVISIONING=true"
      })
  void harmlessSettingsGetNoWarning(String version, String settings) {
    assertThat(warnings(version, settings, 0)).isEmpty();
  }

  @Test
  void gpusAreHiddenUnlessTheSiteShowsThem() {
    assertThat(warnings("25.0.1", "A=1", 2))
        .singleElement()
        .asString()
        .contains("STARTER_HIDE_GPU_DEVICES = false");
    assertThat(warnings("25.0.1", "STARTER_HIDE_GPU_DEVICES=false", 2)).isEmpty();
  }

  private static List<Finding> warnings(String version, String lines, int gpus) {
    Map<String, String> values =
        Stream.of(lines.split(";"))
            .map(line -> line.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    var settings =
        new StartdSettings(
            CondorVersion.parse(version), name -> Optional.ofNullable(values.get(name)));
    return new SiteSettings(settings, ClassAd.parse("TotalGPUs = " + gpus))
        .findings().stream().filter(finding -> finding.level() != Finding.Level.OK).toList();
  }
}
