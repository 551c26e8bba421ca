package org.condorcod.internal.security.auth;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.wire.RandomBytes;
import org.jspecify.annotations.Nullable;

/** The authentication methods that the client may use. Thread-safe. */
public final class AllowedMethods {
  private static final List<String> DEFAULT =
      List.of("FS", "IDTOKENS", "KERBEROS", "SCITOKENS", "SSL");

  private final Config config;
  private final String setting;
  private final @Nullable String onlyTokens;
  private final RandomBytes random;
  private final Set<Method> methods = EnumSet.noneOf(Method.class);
  private final Map<Method, AuthMethod> created = new EnumMap<>(Method.class);

  /**
   * Reads the list of methods, but no credential.
   *
   * @param setting the name of the setting that lists the methods
   * @param onlyTokens the text of a token file, to authenticate with that and nothing else
   * @param authenticationRequired whether the settings rule out reading without a name
   */
  public AllowedMethods(
      Config config,
      String setting,
      @Nullable String onlyTokens,
      boolean authenticationRequired,
      RandomBytes random) {
    this.config = config;
    this.setting = setting;
    this.onlyTokens = onlyTokens;
    this.random = random;
    List<String> names = config.list(setting);
    for (String name : names.isEmpty() ? DEFAULT : names) {
      Optional<Method> method = Method.named(name);
      if (method.isPresent() && method.get().supported()) {
        methods.add(method.get());
      }
    }
    // So that a pool which is open to readers can be read with no configuration.
    if (config.origin(setting).isEmpty() && !authenticationRequired) {
      methods.add(Method.ANONYMOUS);
    }
    if (onlyTokens != null) {
      methods.retainAll(Set.of(Method.ANONYMOUS));
      methods.add(Method.IDTOKENS);
    }
  }

  boolean hasGivenTokens() {
    return onlyTokens != null;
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

  /** The client's side of a supported method. Its classes are loaded only now. */
  public synchronized AuthMethod get(Method method) {
    AuthMethod implementation = created.get(method);
    if (implementation == null) {
      implementation = create(method);
      created.put(method, implementation);
    }
    return implementation;
  }

  private AuthMethod create(Method method) {
    return switch (method) {
      case FS -> new FsMethod(config, false);
      case FS_REMOTE -> new FsMethod(config, true);
      case IDTOKENS -> new TokenMethod(config, onlyTokens, random);
      case KERBEROS -> new KerberosMethod(config, random);
      case SCITOKENS -> new SciTokenMethod(config, random);
      case SSL -> new SslMethod(config, random);
      case MUNGE -> new MungeMethod(config, random);
      case PASSWORD -> new PasswordMethod(config, random);
      case CLAIMTOBE -> new ClaimToBeMethod(config);
      case ANONYMOUS -> new AnonymousMethod();
      case NTSSPI, GSI -> throw new IllegalStateException(method + " is not supported");
    };
  }

  @Override
  public String toString() {
    return methods.toString();
  }
}
