package org.condorcod;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.nap;
import static org.condorcod.Fixtures.sleepers;
import static org.condorcod.SiteRuns.assertEnded;
import static org.condorcod.SiteRuns.run;
import static org.condorcod.SiteRuns.user;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/** One site with several settings that are rare but sound. Each test is about one of them. */
@Extended
@ParameterizedClass
@Versions
class OddSiteIT {
  private static final String SETTINGS =
      """
      MAX_STARTD_LOG = $RANDOM_INTEGER(9000000, 9900000)
      MAX_ACCEPTS_PER_CYCLE = $RANDOM_INTEGER(8, 9)
      SSH_TO_JOB_SSH_KEYGEN = /run/ssh-keygen
      STARTER_JOB_ENVIRONMENT = "LOGNAME=site PATH=/site/bin:/usr/bin folder=site"
      """;

  private static Pool pool;

  @Parameter Condor version;
  private final SiteRuns runs = new SiteRuns();
  private @TempDir Path here;

  @BeforeParameterizedClassInvocation
  static void startPool(Condor version) throws IOException {
    pool = Pool.start(version, "production", SETTINGS);
    var machine = new ExecuteMachine(pool);
    machine.install(
        "run/ssh-keygen",
        """
        case $* in *ed25519*) echo ED25519 keys are not allowed in FIPS mode >&2; exit 255; esac
        exec /usr/bin/ssh-keygen "$@"
        """);
    machine.administer(
        "sed '/^coduser:/s|[^:]*$|/usr/sbin/nologin|' /etc/passwd >/run/passwd;"
            + " chmod 644 /run/passwd; mount --bind /run/passwd /etc/passwd");
  }

  @AfterParameterizedClassInvocation
  static void endPool() {
    pool.close();
  }

  private void assertInputAndUploadArrive(CodClient.Builder builder) throws IOException {
    Program program =
        runs.shell("cat; wc -c <large")
            .withInput(new ByteArrayInputStream("in\n".getBytes(UTF_8)))
            .uploading(Files.write(here.resolve("large"), new byte[2_000_000]));
    try (CodClient cod = builder.build()) {
      assertEnded(cod.run(anySlot(pool), program), 0);
    }
    assertThat(runs.printed()).isEqualTo("in\n2000000\n");
    assertThat(pool.claims()).isEmpty();
  }

  @Test
  void anAccountThatMayNotLogIn() throws IOException {
    assertInputAndUploadArrive(as("coduser", pool));
  }

  /** With no second claim, only SSH can carry them. */
  @Test
  void anSshKeygenThatRefusesEd25519() throws IOException {
    assertInputAndUploadArrive(user(pool).signalJobs(false));
  }

  @Test
  void randomSettingsCostNoSearchForTheStarter() throws IOException {
    long before = starters();
    assertEnded(run(pool, runs.program("true")), 0);
    assertThat(starters() - before).isBetween(1L, 3L);
  }

  private static long starters() throws IOException {
    long count = 0;
    try (var logs = Files.newDirectoryStream(pool.dir().resolve("log"), "StarterLog*")) {
      for (Path log : logs) {
        count += Files.readString(log, ISO_8859_1).split("STARTING UP", -1).length - 1;
      }
    }
    return count;
  }

  @Test
  void theProgramGetsThePlainJobsVariablesAndThoseOfALogin() throws IOException {
    assertEnded(run(pool, runs.program("env")), 0);
    List<String> variables = runs.printed().lines().toList();
    assertThat(variables)
        .contains("LOGNAME=site", "PATH=/site/bin:/usr/bin", "folder=site", "USER=coduser2");

    String nap = nap();
    try (CodClient cod = user(pool).build();
        Claim claim = cod.request(anySlot(pool))) {
      claim.activate(Job.command("/bin/sleep", nap).build());
      Path plain = Path.of("/proc/" + sleepers(nap, 1).get(0).pid(), "environ");
      Set<String> expected = names(List.of(Files.readString(plain).split("\0", 0)));
      expected.addAll(List.of("USER", "HOME", "CONDOR_COD_INDEX"));
      assertThat(names(variables)).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  /** HTCondor marks each job with variables whose names hold process ids. Any shell adds PWD. */
  private static Set<String> names(List<String> variables) {
    Set<String> names = new HashSet<>();
    variables.forEach(variable -> names.add(variable.substring(0, variable.indexOf('='))));
    names.removeIf(name -> name.startsWith("_CONDOR_ANCESTOR_") || name.equals("PWD"));
    return names;
  }
}
