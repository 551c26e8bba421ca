package org.condorcod.cli.internal.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SshCommandLineTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-tt -L 1:h:2 -oA=b host ls -l | -t -t -L1:h:2 -oA=b | ls -l",
        "-Nl user host -R 1:h:2        | -N -luser -R1:h:2   | ''",
        "host -- -x y                  | ''                  | -x y",
        "-s -- host -v                 | -s                  | -v"
      })
  void readsAsOpenSshDoes(String args, String options, String command) {
    SshCommandLine line = SshCommandLine.parse(List.of(args.split(" ")));

    assertThat(String.join(" ", line.options())).isEqualTo(options);
    assertThat(line.host()).hasValue("host");
    assertThat(String.join(" ", line.command())).isEqualTo(command);
  }
}
