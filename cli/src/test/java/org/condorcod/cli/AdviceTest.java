package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.condorcod.cli.internal.args.Advice;
import org.condorcod.error.CodException;
import org.condorcod.error.Detail;
import org.condorcod.error.Reason;
import org.condorcod.stub.StubStartd;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library's messages name no command or option, so the command adds them. */
class AdviceTest {
  @TempDir Path folder;

  @Test
  void pointsToTheCommandsThatHelp() {
    try (var stub = StubStartd.builder().validCodUsers("alice", "bob").start()) {
      TestCli cli = new TestCli(folder).on(stub);
      for (String user : List.of("alice", "bob")) {
        TestCli.write(folder.resolve(user), stub.issueToken(user));
      }
      assertThat(cli.run("request").err()).contains("condor_cod doctor");
      cli.run("request", "--token", "alice", "--id-file", "id").outOrFail();
      assertThat(cli.run("renew", "--token", "bob", "-id", "id").err())
          .contains("`condor_cod list` shows the owner");
      assertThat(cli.run("suspend", "--token", "alice", "-id", "id").err())
          .contains("condor_cod wait");
      cli.run("release", "--token", "alice", "-id", "id").outOrFail();
      assertThat(cli.run("renew", "--token", "alice", "-id", "id").err())
          .contains("condor_cod list");
    }
  }

  @Test
  void withoutSshOnEitherSideItPointsToRun() throws IOException {
    try (var stub =
        StubStartd.builder().sharedPort().setting("ENABLE_SSH_TO_JOB", "false").start()) {
      TestCli cli = new TestCli(folder).on(stub).env("PATH", folder.toString());
      assertThat(cli.run("ssh").err()).contains("no ssh on this machine", "run --stdin");
      assertThat(stub.requests()).isEmpty();

      Files.createSymbolicLink(folder.resolve("ssh"), Path.of("/bin/false"));
      assertThat(cli.run("ssh").err()).contains("sshd", "run --stdin");
      assertThat(stub.claims()).isEmpty();
    }
  }

  @Test
  void theDetailChoosesTheAdviceWhateverTheMessageSays() {
    var failure = new CodException(Reason.INVALID_ID, "Several startds; no claim id");
    assertThat(Advice.after("release", failure)).isEmpty();
    assertThat(Advice.after("release", failure.withDetail(Detail.AMBIGUOUS_STARTD)))
        .containsExactly("Choose the startd with -addr.");
    assertThat(new TestCli(folder).run("release", "-id", "").err()).contains("writes such a file");
  }

  @Test
  void theDoctorNamesTheOptionsForIdsThatLackTheirAddress() {
    try (var stub = StubStartd.builder().version("8.6.13").start()) {
      assertThat(new TestCli(folder).on(stub).run("doctor").out())
          .containsOnlyOnce("give -addr or -name with the id");
    }
  }

  @Test
  void namesTheOptionsThatHelp() {
    var cli = new TestCli(folder);
    assertThat(cli.run("request").err()).contains("-addr", "-pool");
    assertThat(cli.run("doctor").out()).contains("-addr", "-pool");
    TestCli.write(folder.resolve("f"), "Name = \"slot1\"\nCpus = 1\n");
    assertThat(cli.run("release", "--id-file", "f").err()).contains("-classad");
  }
}
