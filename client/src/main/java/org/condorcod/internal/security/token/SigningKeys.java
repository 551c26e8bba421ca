package org.condorcod.internal.security.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.RandomBytes;

/** Makes a short-lived token from the pool's signing key, for a user who owns that key. */
public final class SigningKeys {
  private static final Log LOG = Log.of(SigningKeys.class);
  private static final String POOL = "POOL";
  private static final int LIFETIME_SECONDS = 60;
  private static final int ID_BYTES = 16;

  private final Config config;
  private final RandomBytes random;

  /** The keys that this configuration names. Nothing is read yet. */
  public SigningKeys(Config config, RandomBytes random) {
    this.config = config;
    this.random = random;
  }

  /** The files and folders that may hold keys. */
  public List<File> places() {
    List<File> places = new ArrayList<>();
    for (String setting : List.of("SEC_TOKEN_POOL_SIGNING_KEY_FILE", "SEC_PASSWORD_DIRECTORY")) {
      Optional<String> path = config.get(setting);
      if (path.isPresent()) {
        places.add(new File(path.get()));
      }
    }
    return places;
  }

  /** A token for a daemon of our own trust domain, if we have one of the keys that it names. */
  public Optional<Token> makeToken(String trustDomain, List<String> keyIds, String user) {
    for (String keyId : keyIds) {
      File file = file(keyId).orElse(null);
      try {
        if (file != null
            && file.canRead()
            && isOurs(file)
            && config.get("TRUST_DOMAIN").equals(Optional.of(trustDomain))) {
          return sign(keyId, read(keyId, file), trustDomain, user, "the signing key " + file);
        }
      } catch (IOException | InvalidPathException | UnsupportedOperationException e) {
        LOG.debug(() -> "IDTOKENS: " + e.getMessage());
      }
    }
    return Optional.empty();
  }

  /** The daemon chooses the key's name, so it must not lead out of the folder. */
  private Optional<File> file(String keyId) {
    if (keyId.equals(POOL)) {
      return config.get("SEC_TOKEN_POOL_SIGNING_KEY_FILE").map(File::new);
    }
    return keyId.matches("\\w[\\w.@+-]*")
        ? config.get("SEC_PASSWORD_DIRECTORY").map(folder -> new File(folder, keyId))
        : Optional.empty();
  }

  /** HTCondor's tools use a key only if it belongs to the user and is closed to others. */
  private boolean isOurs(File file) throws IOException {
    return Config.ownerId(file.toPath()).equals(config.userId())
        && !TokenFolders.isExposed(file.toPath());
  }

  private byte[] read(String keyId, File file) throws IOException {
    return keyId.equals(POOL) && config.bool("SEC_TOKEN_POOL_SIGNING_KEY_IS_PASSWORD", false)
        ? KeyFile.password(file)
        : KeyFile.signingKey(file, keyId.equals(POOL));
  }

  private Optional<Token> sign(
      String keyId, byte[] key, String issuer, String user, String origin) {
    long now = Instant.now().getEpochSecond();
    String header = "{\"alg\":\"HS256\",\"kid\":" + quoted(keyId) + "}";
    String payload =
        "{\"iss\":"
            + quoted(issuer)
            + ",\"sub\":"
            + quoted(user)
            + ",\"jti\":"
            + quoted(HexFormat.of().formatHex(random.next(ID_BYTES)))
            + ",\"iat\":"
            + now
            + ",\"exp\":"
            + (now + LIFETIME_SECONDS)
            + "}";
    String signedText = encode(header.getBytes(UTF_8)) + "." + encode(payload.getBytes(UTF_8));
    return Token.parse(
        signedText + "." + encode(TokenKeys.sign(key, signedText)),
        "the token made with " + origin);
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
