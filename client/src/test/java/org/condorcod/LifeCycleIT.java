package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.PATIENCE;
import static org.condorcod.Fixtures.anySlot;
import static org.condorcod.Fixtures.as;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;
import static org.condorcod.Fixtures.states;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A claim from request to release, each step by a client that knows nothing but the id. */
class LifeCycleIT {
  static Stream<Arguments> variants() {
    return Stream.of(
            "3des",
            "as-root",
            "batch",
            "blowfish",
            "ccb",
            "claimtobe",
            "debug",
            "ipv6",
            "no-shared-port",
            "partitionable",
            "ssl",
            "token")
        .flatMap(conf -> Stream.of(Condor.values()).map(version -> Arguments.of(version, conf)));
  }

  @ParameterizedTest
  @MethodSource("variants")
  @Extended
  void worksInEveryVariantOfPool(Condor version, String conf) throws IOException {
    try (Pool pool = Pool.start(version, conf)) {
      CodClient.Builder user = CodClient.builder().environment(pool.environment());
      switch (conf) {
        case "ssl" ->
            user.setting("AUTH_SSL_CLIENT_CERTFILE", pool.dir() + "/coduser.pem")
                .setting("AUTH_SSL_CLIENT_KEYFILE", pool.dir() + "/coduser.key");
        case "claimtobe" -> user.setting("SEC_CLIENT_AUTHENTICATION_METHODS", "FS,CLAIMTOBE");
        case "token", "as-root" -> user.tokenFile(pool.token("coduser"));
        default -> {}
      }
      goesThroughLife(pool, user.timeout(PATIENCE));
    }
  }

  @ParameterizedTest
  @Versions
  void worksByFsAndByToken(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    goesThroughLife(pool, CodClient.builder().environment(pool.environment()).timeout(PATIENCE));
    goesThroughLife(pool, as("coduser", pool));
  }

  private static void goesThroughLife(Pool pool, CodClient.Builder user) throws IOException {
    Path file = pool.newFolder().resolve("written");
    String id;
    try (CodClient cod = user.build();
        Claim claim =
            cod.request(ClaimRequest.on(Target.local()).withLease(Duration.ofMinutes(5)))) {
      id = claim.detach().reveal();
    }
    assertThat(states(pool)).containsExactly("Idle");
    try (CodClient cod = user.build()) {
      // As the original tool's users wrote it: with no User.
      String ad = "Cmd = \"/bin/echo\"\nArgs = \"hello\"\nIWD = \"/tmp\"\nOut = \"" + file + "\"";
      Claim claim = cod.claim(ClaimId.parse(id));
      claim.activate(Job.of(ClassAd.parse(ad)));
      claim.await(Set.of(ClaimState.IDLE), PATIENCE);
      assertThat(Files.readString(file)).isEqualTo("hello\n");
      assertThat(claim.renew().string("Result")).contains("Success");
    }
    try (CodClient cod = user.build()) {
      assertThat(cod.claim(ClaimId.parse(id)).release().string("LastClaimState")).contains("Idle");
    }
    assertThat(pool.claims()).isEmpty();
  }

  @Test
  @Extended
  void releasesClaimOfHtcondorsOwnClient() {
    Pool pool = Pool.shared(Condor.V23);
    String script =
        """
        import classad, htcondor, sys
        htcondor.Claim(classad.ClassAd({"MyAddress": sys.argv[1]})).requestCOD()
        """;
    pool.run("python3", "-c", script, pool.startd());
    try (CodClient cod = client(pool)) {
      cod.claim(ClaimId.parse(pool.claims().get(0).get("ClaimId"))).release();
    }
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void explainsEachRefusal(Condor version) {
    Pool pool = Pool.shared(version);
    try (CodClient cod = client(pool);
        CodClient other = as("coduser2", pool).build();
        CodClient outsider = as("outsider", pool).build();
        Claim claim = cod.request(anySlot(pool))) {
      assertThat(fails(Reason.NOT_COD_USER, () -> outsider.request(anySlot(pool))))
          .hasMessageContainingAll("outsider", "VALID_COD_USERS");
      fails(
          Reason.NO_MATCHING_SLOT,
          () -> cod.request(anySlot(pool).requiring(Expr.parse("Memory < 0"))));
      fails(Reason.NOT_OWNER, () -> other.claim(claim.id()).release());
      for (Runnable command : List.<Runnable>of(claim::suspend, claim::resume, claim::deactivate)) {
        assertThat(fails(Reason.WRONG_STATE, command::run).startd()).contains(pool.startd());
      }
      for (String attribute : List.of("Owner", "User", "OsUser")) {
        Job job = Job.command("/bin/true").set(attribute, Expr.of("coduser2")).build();
        assertThat(fails(Reason.INVALID_AD, () -> claim.activate(job)))
            .hasMessageContaining("coduser2");
      }
      assertThat(states(pool)).containsExactly("Idle");
    }
    assertThat(pool.claims()).isEmpty();
  }

  @ParameterizedTest
  @Versions
  void relaysTheRefusalOfProxy(Condor version) {
    Pool pool = Pool.shared(version);
    try (CodClient cod = client(pool);
        Claim claim = cod.request(anySlot(pool))) {
      Path proxy = pool.dir().resolve("coduser.pem");
      assertThat(fails(Reason.UNSUPPORTED, () -> claim.delegateProxy(proxy)))
          .hasMessageContaining("declined");
    }
  }
}
