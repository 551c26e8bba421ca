package org.condorcod.internal.config;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What {@code use CATEGORY : TEMPLATE} does to the settings that a client reads. Most templates do
 * nothing to them, and neither do the arguments of any.
 */
final class Templates {
  private Templates() {}

  /** Whether HTCondor has that category, or that "category:template" as far as we can tell. */
  static boolean exists(String name) {
    List<String> parts = Values.split(name, ':');
    return (parts.size() == 1 || parts.get(1).isEmpty())
        ? text(parts.get(0), "strong") != null
        : text(parts.get(0), parts.get(1)) != null;
  }

  /** The template's statements; null for an unknown one that might well matter to a client. */
  static @Nullable String text(String category, String template) {
    String name = template.toLowerCase(Locale.ROOT);
    return switch (category.toLowerCase(Locale.ROOT)) {
      case "security" -> security(name);
      case "role" -> role(name);
      case "feature" -> feature(name);
      case "policy" -> "";
      default -> null;
    };
  }

  private static @Nullable String security(String name) {
    return switch (name) {
      case "host_based" -> "";
      case "with_authentication" ->
          """
          SEC_DEFAULT_AUTHENTICATION = required
          SEC_DEFAULT_INTEGRITY = required
          """;
      case "strong" ->
          """
          use security : with_authentication
          SEC_DEFAULT_ENCRYPTION = required
          """;
      case "fips" ->
          """
          use security : strong
          FIPS = True
          SEC_DEFAULT_CRYPTO_METHODS = AES,3DES
          """;
      case "recommended_v9_0" ->
          """
          use security : strong
          SECURITY_MODEL = 9.0
          SEC_READ_AUTHENTICATION = OPTIONAL
          SEC_READ_ENCRYPTION = OPTIONAL
          SEC_READ_INTEGRITY = OPTIONAL
          """;
      case "recommended", "recommended_v24_0" ->
          """
          use security : strong
          SECURITY_MODEL = 24.0
          SEC_READ_AUTHENTICATION = OPTIONAL
          SEC_CLIENT_AUTHENTICATION = OPTIONAL
          """;
      case "user_based" ->
          """
          if version >= 23.10
            use security : recommended
          else
            use security : with_authentication
          endif
          """;
      case "get_htcondor_idtokens" ->
          """
          TRUST_DOMAIN = $(CONDOR_HOST)
          if version >= 23.10
            use security : recommended
            SEC_READ_AUTHENTICATION_METHODS = $(SEC_DEFAULT_AUTHENTICATION_METHODS),ANONYMOUS
            SEC_CLIENT_AUTHENTICATION_METHODS = $(SEC_DEFAULT_AUTHENTICATION_METHODS),ANONYMOUS
          else
            use security : strong
            SEC_DEFAULT_AUTHENTICATION_METHODS = IDTOKENS, FS
            SEC_READ_AUTHENTICATION_METHODS = IDTOKENS, FS, ANONYMOUS
            SEC_CLIENT_AUTHENTICATION_METHODS = IDTOKENS, FS, ANONYMOUS
          endif
          """;
      default -> null;
    };
  }

  private static String role(String name) {
    return switch (name) {
      case "personal" ->
          """
          CONDOR_HOST = 127.0.0.1
          COLLECTOR_HOST = $(CONDOR_HOST):0
          """;
      case "get_htcondor_central_manager", "get_htcondor_execute", "get_htcondor_submit" ->
          "use security : get_htcondor_idtokens";
      default -> "";
    };
  }

  private static String feature(String name) {
    // This one moves a personal pool's collector from a port of its own choice to a fixed one.
    return !name.equals("hpc_annex")
        ? ""
        : """
        ON_ANY_PORT = member("$(COLLECTOR_HOST)", {"127.0.0.1:0", "$(FULL_HOSTNAME):0"})
        if $INT(ON_ANY_PORT)
          COLLECTOR_HOST = $(FULL_HOSTNAME):$(COLLECTOR_PORT)
        endif
        """;
  }
}
