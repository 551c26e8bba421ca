package org.condorcod.internal.startd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.condorcod.classad.ClassAd;
import org.junit.jupiter.api.Test;

class ClaimLabelTest {
  private static final ClaimLabel NONE = new ClaimLabel("");
  private static final ClassAd PLAIN = ClassAd.builder().build();

  private static ClassAd labelled(String label) {
    return ClassAd.builder().set(ClaimLabel.ATTRIBUTE, label).build();
  }

  @Test
  void carriesTheCoresAndOnlyTheProgramsFileName() {
    var label =
        new ClaimLabel(
            NONE.next(labelled(ClaimLabel.LEASE), "/secret/a \"b\":\nü.sh", 4).orElseThrow());
    assertThat(label.program()).contains("a??b???ü.sh");
    assertThat(label.cpus()).isEqualTo(4);
    assertThat(label.hasWatchdog()).isTrue();
  }

  @Test
  void readsTheLabelOfTheLastReleaseAndOfOthers() {
    assertThat(new ClaimLabel("condor_cod.lease").hasWatchdog()).isTrue();
    assertThat(NONE.next(labelled(ClaimLabel.LEASE), "", 1)).contains("condor_cod.lease");
    for (String text :
        List.of("condor_cod.lease", "physics:8:x", "condor_cod.job:99999999999:", "")) {
      assertThat(new ClaimLabel(text).cpus()).isEqualTo(1);
      assertThat(new ClaimLabel(text).program()).isEmpty();
    }
    assertThat(new ClaimLabel(ClaimLabel.HELPER).cpus()).isZero();
  }

  @Test
  void keepsTheUsersGroupAndReplacesAnEarlierJobsLabel() {
    assertThat(NONE.next(labelled("physics"), "/bin/true", 1)).isEmpty();
    assertThat(NONE.next(PLAIN, "", 1)).isEmpty();
    var after =
        new ClaimLabel(new ClaimLabel("condor_cod.lease:1:sleep").next(PLAIN, "", 1).orElseThrow());
    assertThat(after.hasWatchdog()).isFalse();
    assertThat(after.program()).isEmpty();
  }
}
