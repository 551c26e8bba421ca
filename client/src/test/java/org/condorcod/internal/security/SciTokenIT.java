package org.condorcod.internal.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.condorcod.error.Reason;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

@ParameterizedClass
@Versions
class SciTokenIT {
  @Parameter Condor version;
  @TempDir Path folder;
  private MethodPool user;

  @BeforeEach
  void start() {
    user = new MethodPool(version, Method.SCITOKENS);
  }

  @Test
  void carriesRequestRunAndRelease() throws IOException {
    user.worksAs("coduser@pool.test");
  }

  @Test
  void missingToken() {
    assertThat(user.withSetting("SCITOKENS_FILE", folder.resolve("none")).failure())
        .contains("SCITOKENS: there is no token in " + folder + "/none");
  }

  @Test
  void expiredToken() {
    assertThat(user.with("BEARER_TOKEN_FILE", user.file("expired.scitoken")).failure())
        .contains("expired.scitoken expired at");
  }

  @Test
  void wrongTokenIsRefusedAndTheNextMethodIsTried() {
    assertThat(user.with("BEARER_TOKEN_FILE", user.file("other-audience.scitoken")).failure())
        .contains("the daemon refused the token in", "other-audience", "SCITOKENS_SERVER_AUDIENCE");
    user.withSetting("SEC_CLIENT_AUTHENTICATION_METHODS", "SCITOKENS, MUNGE");
    assertThat(user.identify(null).method()).isEqualTo("MUNGE");
  }

  @Test
  void tokenWithoutWriteIsNamed() {
    user.with("BEARER_TOKEN_FILE", user.file("read-only.scitoken"));
    assertThat(Cod.failure(Reason.NOT_AUTHORIZED, () -> user.identify(null)))
        .contains("read-only.scitoken needs the scope condor:/WRITE");
  }

  /** The token is good, so it would be accepted if it were sent. */
  @Test
  void tokenGoesOnlyToAVerifiedDaemon() {
    user.withSetting("AUTH_SSL_CLIENT_CAFILE", user.otherPool().dir().resolve("ca.pem"))
        .withSetting("SEC_KNOWN_HOSTS", folder.resolve("known_hosts"))
        .withSetting("BOOTSTRAP_SSL_SERVER_TRUST", true);
    assertThat(user.failure()).contains("the token was not sent", "certificate");

    user.with("SSL_CERT_FILE", user.file("ca.pem"));
    assertThat(user.identify(null).method()).isEqualTo("SCITOKENS");
    assertThat(user.withSetting("SSL_SKIP_HOST_CHECK", true).failure())
        .contains("the token was not sent");
  }

  @Test
  void keptSessionEndsWithTheToken() {
    Path sessions = folder.resolve("sessions");
    user.identify(sessions);
    assertThat(sessions).isNotEmptyDirectory();
    assertThat(
            user.with("BEARER_TOKEN_FILE", user.file("other-audience.scitoken")).failure(sessions))
        .contains("the daemon refused");
  }
}
