package org.condorcod.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Versions;
import org.junit.jupiter.params.ParameterizedTest;

/** Compares our reading of configurations with that of {@code condor_config_val}. */
class ConfigIT {
  private static final List<String> SETTINGS = settings();

  private static List<String> settings() {
    List<String> names =
        new ArrayList<>(
            Values.words(
                """
                RELEASE_DIR LOCAL_DIR ETC BIN SBIN LIBEXEC LOG LOCK RUN SPOOL USER_CONFIG_FILE
                LOCAL_CONFIG_DIR LOCAL_CONFIG_FILE LOCAL_CONFIG_DIR_EXCLUDE_REGEXP
                REQUIRE_LOCAL_CONFIG_FILE CONDOR_VERSION ARCH OPSYS USERNAME SUBSYSTEM
                CONDOR_HOST COLLECTOR_HOST COLLECTOR_PORT SHARED_PORT_PORT USE_SHARED_PORT
                COLLECTOR_ADDRESS_FILE STARTD_ADDRESS_FILE STARTD_NAME
                HOSTNAME FULL_HOSTNAME NETWORK_HOSTNAME DEFAULT_DOMAIN_NAME NO_DNS UID_DOMAIN
                FILESYSTEM_DOMAIN PRIVATE_NETWORK_NAME NETWORK_INTERFACE BIND_ALL_INTERFACES
                ENABLE_IPV4 ENABLE_IPV6 PREFER_IPV4 PREFER_OUTBOUND_IPV4 TCP_FORWARDING_HOST
                IGNORE_TARGET_PROTOCOL_PREFERENCE LOWPORT HIGHPORT IN_LOWPORT IN_HIGHPORT
                TRUST_DOMAIN TRUST_DOMAIN_CAFILE FIPS SECURITY_MODEL FS_ALLOW_UNSAFE FS_LOCAL_DIR
                SEC_DEFAULT_AUTHENTICATION_TIMEOUT SEC_CLAIMTOBE_INCLUDE_DOMAIN SEC_CLAIMTOBE_USER
                SEC_PASSWORD_DIRECTORY SEC_PASSWORD_FILE SEC_TOKEN_POOL_SIGNING_KEY_FILE
                SEC_TOKEN_DIRECTORY SEC_TOKEN_SYSTEM_DIRECTORY SEC_SYSTEM_KNOWN_HOSTS
                AUTH_SSL_CLIENT_CAFILE AUTH_SSL_CLIENT_CADIR AUTH_SSL_CLIENT_CERTFILE
                AUTH_SSL_CLIENT_KEYFILE AUTH_SSL_CLIENT_USE_DEFAULT_CAS SSL_SKIP_HOST_CHECK
                AUTH_SSL_USE_CLIENT_PROXY_ENV_VAR BOOTSTRAP_SSL_SERVER_TRUST
                IsTool IsStartd IsSchedd IsMaster IsWindows CondorIsAdmin
                """));
    for (String level : List.of("DEFAULT", "CLIENT", "READ", "WRITE")) {
      Stream.of("AUTHENTICATION", "ENCRYPTION", "INTEGRITY", "NEGOTIATION")
          .forEach(feature -> names.add("SEC_" + level + "_" + feature));
      Stream.of("AUTHENTICATION", "CRYPTO")
          .forEach(kind -> names.add("SEC_" + level + "_" + kind + "_METHODS"));
    }
    return names;
  }

  @ParameterizedTest
  @Versions
  void theExpectedValuesAreHtcondorsOwn(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    for (Case example : Case.all()) {
      Path dir = pool.newFolder();
      Map<String, String> expected = example.expected(dir);
      assertThat(oracle(pool, example.layOut(dir), expected.keySet()))
          .as(example.title())
          .containsExactlyEntriesOf(expected);
    }
  }

  @ParameterizedTest
  @Versions
  void defaultsAndEveryTemplateAgree(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    Path dir = pool.newFolder();
    List<String> statements =
        new ArrayList<>(List.of("", "use role:personal\nuse feature:HPC_ANNEX"));
    for (String category : List.of("security", "role")) {
      pool.run("condor_config_val", "use", category)
          .lines()
          .skip(1)
          .forEach(name -> statements.add("use " + category + " : " + name.strip()));
    }
    assertThat(statements).hasSizeGreaterThan(12);
    String head = "RELEASE_DIR = " + installation(pool) + "\nLOCAL_DIR = /var\nCONDOR_HOST = cm\n";
    for (String statement : statements) {
      Path file = dir.resolve("root");
      Files.writeString(file, head + "NETWORK_HOSTNAME = localhost\n" + statement + "\n");
      assertAgreement(pool, statement, Map.of("CONDOR_CONFIG", file.toString()));
    }
  }

  @ParameterizedTest
  @Versions
  void debiansStockConfigurationAgrees(Condor version) {
    Pool pool = Pool.shared(version);
    Path etc = pool.newFolder().resolve("condor");
    String move =
        """
        cp -r /etc/condor "$1" &&
        sed -i "s|/etc/condor|$1|; s|^RELEASE_DIR.*|RELEASE_DIR = $2|" "$1/condor_config"
        """;
    pool.run("sh", "-c", move, "sh", etc.toString(), installation(pool).toString());

    Config config =
        assertAgreement(
            pool,
            "stock",
            Map.of(
                "CONDOR_CONFIG", etc + "/condor_config", "_CONDOR_NETWORK_HOSTNAME", "localhost"));

    assertThat(config.files()).hasSizeGreaterThan(1);
    assertThat(config.get("SEC_DEFAULT_ENCRYPTION")).contains("required");
  }

  @ParameterizedTest
  @Versions
  void appendingAgreesWhereHtcondorHasIt(Condor version) throws IOException {
    Pool pool = Pool.shared(version);
    Path file = pool.newFolder().resolve("root");
    Files.writeString(file, "A += a\nA += b\nA +,= c\nA +&&= d\n");
    Map<String, String> environment = Map.of("CONDOR_CONFIG", file.toString());

    assertThat(Config.load(environment, Map.of()).get("A")).contains("a b,c && d");
    // 23 reads "+=" as "=", which no file means.
    assertThat(oracle(pool, environment, List.of("A")))
        .containsEntry("A", version == Condor.V23 ? "d" : "a b,c && d");
  }

  /** A folder that looks like the pool's /usr as far as it tells the version. */
  private static Path installation(Pool pool) {
    Path usr = pool.newFolder();
    String copy = "mkdir \"$1/lib\" && ln -s /usr/lib/libcondor_utils_* \"$1/lib\"";
    pool.run("sh", "-c", copy, "sh", usr.toString());
    return usr;
  }

  private static Config assertAgreement(Pool pool, String what, Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(pool.environment());
    environment.putAll(variables);
    Config config = Config.load(environment, Map.of(), "coduser");
    Map<String, String> ours = new LinkedHashMap<>();
    SETTINGS.forEach(name -> ours.put(name, config.get(name).orElse("")));

    Map<String, String> theirs = oracle(pool, environment, SETTINGS);
    assertThat(SETTINGS.stream().filter(name -> !ours.get(name).equals(theirs.get(name))))
        .map(name -> name + " is '" + theirs.get(name) + "', not '" + ours.get(name) + "'")
        .as(what)
        .isEmpty();
    assertThat(config.warnings()).as(what).isEmpty();
    return config;
  }

  private static Map<String, String> oracle(
      Pool pool, Map<String, String> environment, Collection<String> names) {
    List<String> command = new ArrayList<>(List.of("env", "_CONDOR_END_OF_VALUE=<end>"));
    environment.forEach((name, value) -> command.add(name + "=" + value));
    command.add("condor_config_val");
    names.forEach(name -> command.addAll(List.of(name, "END_OF_VALUE")));
    Exit exit = Exit.of(pool.command("coduser", command.toArray(String[]::new)));
    String[] printed = exit.out().split("<end>", -1);
    assertThat(printed).as(exit.err()).hasSize(names.size() + 1);
    Map<String, String> values = new LinkedHashMap<>();
    names.forEach(name -> values.put(name, printed[values.size()].strip()));
    return values;
  }
}
