package org.condorcod.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.Target;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.wire.Command;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;
import org.jspecify.annotations.Nullable;

/** A user who has one method alone, at a pool that accepts all those that need a site's setup. */
final class MethodPool {
  private static final String METHODS = "KERBEROS, SCITOKENS, MUNGE, PASSWORD, FS_REMOTE";

  final Pool pool;
  private final Method method;
  private final Map<String, String> environment;

  MethodPool(Condor version, Method method) {
    this.pool = pool(version);
    this.method = method;
    this.environment = new HashMap<>(pool.environment());
    environment.put("_CONDOR_SEC_CLIENT_AUTHENTICATION_METHODS", method.name());
  }

  static Pool pool(Condor version) {
    return pool(version, "");
  }

  private static Pool pool(Condor version, String name) {
    return Pool.shared(
        version,
        "kerberos",
        "scitokens",
        "munge",
        "password",
        "fs-remote",
        "POOL_NAME = " + name,
        "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS, " + METHODS,
        "STARTD.SEC_WRITE_AUTHENTICATION_METHODS = " + METHODS);
  }

  /** A second pool, whose keys differ. */
  Pool otherPool() {
    return pool(pool.version(), "other");
  }

  MethodPool with(String variable, Object value) {
    environment.put(variable, value.toString());
    return this;
  }

  MethodPool withSetting(String name, Object value) {
    return with("_CONDOR_" + name, value);
  }

  Path file(String name) {
    return pool.dir().resolve(name);
  }

  /** Checks request, run and release, and the key exchange of daemons without ECDH. */
  void worksAs(String user) throws IOException {
    Peer peer = identify(null);
    assertThat(List.of(peer.user(), peer.method())).containsExactly(user, method.name());
    assertThat(userWithoutEcdh()).isEqualTo(user);

    ClaimRequest request = ClaimRequest.on(Target.address(DaemonAddress.parse(pool.startd())));
    try (CodClient cod =
        CodClient.builder().environment(environment).timeout(Await.PATIENCE).build()) {
      Claim claim = cod.request(request);
      assertThat(pool.claims()).hasSize(1);
      claim.release();

      ByteArrayOutputStream out = new ByteArrayOutputStream();
      // With no shared folder, the output can come only from the starter.
      Program program =
          Program.of(List.of("sh", "-c", "echo ran; exit 7"))
              .inScratchFolder()
              .relayingTo(out, out);
      Outcome outcome = cod.run(request, program);
      assertThat(outcome.failure()).isEmpty();
      assertThat(outcome.exitStatus()).hasValue(7);
      assertThat(out.toString(UTF_8)).isEqualTo("ran\n");
    }
    assertThat(pool.claims()).isEmpty();
  }

  CodClient.Builder client() {
    return CodClient.builder().environment(environment);
  }

  String userWithoutEcdh() throws IOException {
    return WithoutEcdh.user(pool, method, config(), null);
  }

  Peer identify(@Nullable Path sessions) {
    try (Connector connector = new Connector(config(), null, sessions)) {
      return connector.identify(
          DaemonAddress.parse(pool.startd()), Command.CA_AUTH_CMD, Cod.soon());
    }
  }

  /** The message with which authentication fails. */
  String failure() {
    return failure(null);
  }

  String failure(@Nullable Path sessions) {
    return Cod.failure(Reason.AUTHENTICATION_FAILED, () -> identify(sessions));
  }

  private Config config() {
    return Config.load(environment, Map.of());
  }
}
