package org.condorcod;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.Fixtures.client;
import static org.condorcod.Fixtures.fails;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.condorcod.classad.Expr;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** A pool of three startds behind one port, of which the last admits nobody to COD. */
class WholePoolIT {
  private static final ClaimRequest ANYWHERE = ClaimRequest.on(Target.pool());
  private static final ClaimQuery ALL = ClaimQuery.on(Target.pool());

  private static Pool pool(Condor version) {
    StringBuilder conf = new StringBuilder("SHUT.VALID_COD_USERS = nobody\n");
    for (String name : List.of("OPEN", "SHUT")) {
      conf.append(
          """
          @ = $(STARTD)
          @_ARGS = -local-name @
          @.STARTD_NAME = @
          @.STARTD_LOG = $(LOG)/@Log
          @.STARTD_ADDRESS_FILE = $(LOG)/.@_address
          DAEMON_LIST = $(DAEMON_LIST) @
          """
              .replace("@", name));
    }
    Pool pool = Pool.shared(version, conf + "DC_DAEMON_LIST = + OPEN SHUT\n");
    Await.until("six slots", () -> pool.run("condor_status", "-af", "Name").lines().count() == 6);
    return pool;
  }

  @ParameterizedTest
  @Versions
  void spreadsOverTheSlotsThatWillHaveUs(Condor version) {
    try (CodClient cod = client(pool(version))) {
      List<Integer> progress = new ArrayList<>();
      List<Claim> claims = cod.request(ANYWHERE, Spread.of(6).reportingTo(progress::add));
      assertThat(progress).containsExactly(1, 2, 3, 4, 5, 6);
      assertThat(cod.list(ALL).stream().map(ClaimInfo::slot).distinct()).hasSize(4);

      // Each of these ids leads to the one port that all three startds share.
      for (Claim claim : claims) {
        cod.claim(ClaimId.parse(claim.id().reveal().replaceFirst("\\?[^>]*>", ">"))).release();
      }
      assertThat(cod.list(ALL)).isEmpty();
    }
  }

  @ParameterizedTest
  @Versions
  void asksOnlyTheStartdsThatMatch(Condor version) {
    try (CodClient cod = client(pool(version))) {
      ClaimRequest open = ANYWHERE.requiring(Expr.parse("TARGET.Name == \"slot2@OPEN@localhost\""));
      cod.request(open, Spread.of(2));
      assertThat(cod.list(ClaimQuery.on(Target.name("OPEN@localhost"))))
          .extracting(ClaimInfo::slot)
          .containsExactly("slot2@OPEN@localhost", "slot2@OPEN@localhost");
      assertThat(cod.releaseAll(ALL, Vacate.FAST)).hasSize(2);

      ClaimRequest shut = ANYWHERE.requiring(Expr.parse("regexp(\"SHUT\", Name)"));
      fails(Reason.NOT_COD_USER, () -> cod.request(shut, Spread.of(2)));
      fails(Reason.NO_MATCHING_SLOT, () -> cod.request(shut.requiring(Expr.of(false))));
    }
  }

  @ParameterizedTest
  @Versions
  @Extended
  void listsLargePoolFromItsCollector(Condor version) throws IOException {
    Pool pool = Pool.start(version);
    StringBuilder ads = new StringBuilder();
    for (int n = 1; n <= 600; n++) {
      ads.append(
          """
          MyType = "Machine"
          Name = "slot#@gone"
          MyAddress = "<127.0.0.1:1>"
          NumCODClaims = 2
          CODClaims = "COD#, COD9#9999"
          COD#_ClaimId = "<127.0.0.1:1>%1700000000%#%00ff"
          COD#_ClaimState = "Running"
          COD#_RemoteUser = "coduser@pool.test"
          COD9#9999_ClaimId = "<127.0.0.1:1>%1700000000%9#9999%00ff"
          COD9#9999_ClaimState = "Idle"

          """
              .replace("#", Integer.toString(n))
              .replace('%', '#'));
    }
    try (pool;
        CodClient cod = client(pool)) {
      var file = Files.writeString(pool.newFolder().resolve("ads"), ads);
      pool.run("condor_advertise", "-tcp", "-multiple", "UPDATE_STARTD_AD", file.toString());
      Await.until("all ads", () -> pool.run("condor_status", "-af", "Name").lines().count() == 602);
      assertThat(cod.list(ALL)).hasSize(1200);
      assertThat(cod.list(ALL.inStates(Set.of(ClaimState.RUNNING))))
          .hasSize(600)
          .allMatch(claim -> claim.owner().equals("coduser"));
    }
  }
}
