package org.condorcod.internal.config;

import org.jspecify.annotations.Nullable;

/**
 * HTCondor's built-in values (param_info.in), for the settings that this library reads and for
 * those that configuration files commonly build on.
 */
final class Defaults {
  static final String EXCLUDED_FILES =
      "^((\\..*)|(.*\\.pl)|(.*\\.py)|(.*\\.sh)|(.*~)|(#.*)|(.*\\.rpmsave)|(.*\\.rpmnew)"
          + "|(.*\\.dpkg-old)|(.*\\.dpkg-dist)|(.*\\.cfsaved))$";

  private static final String FAMILIES =
      "SEC_ AUTH_SSL_ KERBEROS_ SCITOKENS_FILE FS_REMOTE_DIR CONDOR_HOST COLLECTOR_HOST COLLECTOR_PORT STARTD_NAME STARTD_ADDRESS_FILE"
          + " LOCAL_DIR UID_DOMAIN DEFAULT_DOMAIN_NAME NETWORK_ PRIVATE_NETWORK_ ENABLE_IPV PREFER_";

  private Defaults() {}

  /** Whether the setting is of a family that this library reads. */
  static boolean concernsClients(String name) {
    String key = Settings.unprefixed(Settings.key(name));
    for (String start : Values.words(FAMILIES)) {
      if (key.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the default also replaces a value that a file has made blank. */
  static boolean replacesBlank(String key) {
    return key.equals("UID_DOMAIN") || key.equals("FILESYSTEM_DOMAIN");
  }

  static @Nullable String of(String key, Macros macros) {
    return switch (key) {
      case "RELEASE_DIR" -> "/usr";
      case "LOCAL_DIR" -> "$(TILDE)";
      case "ETC" -> "$(LOCAL_DIR)";
      case "BIN" -> "$(RELEASE_DIR)/bin";
      case "SBIN" -> "$(RELEASE_DIR)/sbin";
      case "LIBEXEC" -> "$(RELEASE_DIR)/libexec";
      case "LOG" -> "$(LOCAL_DIR)/log";
      case "LOCK" -> "$(LOG)";
      case "RUN" -> "$(LOCK)";
      case "SPOOL" -> "$(LOCAL_DIR)/spool";
      case "USER_CONFIG_FILE" -> "user_config";
      case "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP" -> EXCLUDED_FILES;

      case "COLLECTOR_HOST" -> "$(CONDOR_HOST)";
      case "COLLECTOR_PORT" -> "9618";
      case "SHARED_PORT_PORT" -> "$(COLLECTOR_PORT)";
      case "COLLECTOR_ADDRESS_FILE" -> "$(LOG)/.collector_address";
      case "STARTD_ADDRESS_FILE" -> "$(LOG)/.startd_address";
      case "UID_DOMAIN", "FILESYSTEM_DOMAIN", "PRIVATE_NETWORK_NAME" -> "$(FULL_HOSTNAME)";
      case "NETWORK_INTERFACE" -> "*";
      case "ENABLE_IPV4", "ENABLE_IPV6" -> "auto";
      case "PREFER_OUTBOUND_IPV4", "IGNORE_TARGET_PROTOCOL_PREFERENCE" -> "$(PREFER_IPV4)";

      case "TRUST_DOMAIN" -> "$(UID_DOMAIN)";
      case "TRUST_DOMAIN_CAFILE" -> "$(ETC)/trust_domain_ca.pem";
      case "SEC_DEFAULT_AUTHENTICATION_METHODS" -> "FS,IDTOKENS,KERBEROS,SCITOKENS,SSL";
      case "SEC_DEFAULT_AUTHENTICATION_TIMEOUT" -> "20";
      case "SEC_CLAIMTOBE_INCLUDE_DOMAIN" ->
          Version.of(macros.value("CONDOR_VERSION")).major() < 24 ? "false" : "true";
      case "SEC_PASSWORD_DIRECTORY" -> "$(ETC)/passwords.d";
      case "SEC_PASSWORD_FILE" -> "$(SEC_PASSWORD_DIRECTORY)/POOL";
      case "SEC_TOKEN_POOL_SIGNING_KEY_FILE" -> "$(SEC_PASSWORD_FILE)";
      case "SEC_TOKEN_SYSTEM_DIRECTORY" -> "$(ETC)/tokens.d";
      case "SEC_SYSTEM_KNOWN_HOSTS" -> "$(ETC)/known_hosts";

      case "AUTH_SSL_CLIENT_USE_DEFAULT_CAS",
          "BIND_ALL_INTERFACES",
          "ISTOOL",
          "PREFER_IPV4",
          "REQUIRE_LOCAL_CONFIG_FILE",
          "USE_SHARED_PORT" ->
          "true";
      case "AUTH_SSL_USE_CLIENT_PROXY_ENV_VAR",
          "BOOTSTRAP_SSL_SERVER_TRUST",
          "FS_ALLOW_UNSAFE",
          "ISCOLLECTOR",
          "ISMASTER",
          "ISNEGOTIATOR",
          "ISSCHEDD",
          "ISSHADOW",
          "ISSTARTD",
          "ISSTARTER",
          "ISSUBMIT",
          "NO_DNS",
          "SSL_SKIP_HOST_CHECK" ->
          "false";
      default -> null;
    };
  }
}
