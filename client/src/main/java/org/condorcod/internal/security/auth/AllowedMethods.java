package org.condorcod.internal.security.auth;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.wire.RandomBytes;
import org.jspecify.annotations.Nullable;

/** The authentication methods that the client may use. Immutable. */
public final class AllowedMethods {
  private static final List<String> DEFAULT = List.of("FS", "IDTOKENS", "SSL");

  private final Config config;
  private final String setting;
  private final @Nullable String onlyTokens;
  private final RandomBytes random;
  private final Set<Method> methods = EnumSet.noneOf(Method.class);

  /**
   * Reads the list of methods, but no credential.
   *
   * @param setting the name of the setting that lists the methods
   * @param onlyTokens the text of a token file, to authenticate with that and nothing else
   */
  public AllowedMethods(
      Config config, String setting, @Nullable String onlyTokens, RandomBytes random) {
    this.config = config;
    this.setting = setting;
    this.onlyTokens = onlyTokens;
    this.random = random;
    List<String> names = onlyTokens != null ? List.of("IDTOKENS") : config.list(setting);
    for (String name : names.isEmpty() ? DEFAULT : names) {
      Optional<Method> method = Method.named(name);
      if (method.isPresent() && method.get().supported()) {
        methods.add(method.get());
      }
    }
  }

  /** Whether the method may be tried. */
  public boolean contains(Method method) {
    return methods.contains(method);
  }

  /** Why a supported method is not allowed. */
  String whyNot() {
    return onlyTokens != null
        ? "not tried, since a token was given"
        : "not tried, since it is missing from " + setting;
  }

  /** The client's side of a supported method. */
  public AuthMethod create(Method method) {
    return switch (method) {
      case FS -> new FsMethod(config);
      case IDTOKENS -> new TokenMethod(config, onlyTokens, random);
      case SSL -> new SslMethod(config);
      case CLAIMTOBE -> new ClaimToBeMethod(config);
      default -> throw new IllegalStateException(method + " is not supported");
    };
  }

  @Override
  public String toString() {
    return methods.toString();
  }
}
