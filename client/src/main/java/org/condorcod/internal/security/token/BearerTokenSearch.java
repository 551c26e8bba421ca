package org.condorcod.internal.security.token;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * One search for the user's SciToken: in {@code SCITOKENS_FILE} alone if that is set, and otherwise
 * by the WLCG's rules for bearer token discovery. The first place that holds a token counts.
 */
public final class BearerTokenSearch {
  private final List<String> searched = new ArrayList<>();
  private String source = "";
  private @Nullable String token;
  private @Nullable String problem;

  /** Searches now. */
  public BearerTokenSearch(Config config) {
    Optional<String> configured = config.get("SCITOKENS_FILE");
    if (configured.isPresent()) {
      readFile(configured.get());
      return;
    }
    read(config.environment("BEARER_TOKEN").orElse(""), "$BEARER_TOKEN");
    readFile(config.environment("BEARER_TOKEN_FILE").orElse(""));
    String name = "/bt_u" + config.userId();
    readFile(config.environment("XDG_RUNTIME_DIR").map(folder -> folder + name).orElse(""));
    readFile("/tmp" + name);
  }

  /** The whole token, which is a secret. */
  public Optional<String> token() {
    return Optional.ofNullable(token);
  }

  /** Why there is no token, and what to do. */
  public String problem() {
    return problem != null
        ? problem
        : "there is no token in "
            + String.join(" or ", searched)
            + ". Get one from your issuer, and name its file in BEARER_TOKEN_FILE or SCITOKENS_FILE";
  }

  private void readFile(String path) {
    if (path.isEmpty() || token != null || problem != null) {
      return;
    }
    try {
      read(
          new File(path).exists() ? TextFile.read(Path.of(path), Limits.CREDENTIAL_BYTES) : "",
          path);
    } catch (CodException | InvalidPathException e) {
      problem = e.getMessage();
    }
  }

  private void read(String text, String place) {
    searched.add(place);
    source = place;
    String content = TextFile.normalize(text).strip();
    boolean hasText = false;
    for (String line : (content.startsWith("{") ? accessToken(content) : content).split("\n", -1)) {
      String candidate = TokenSearch.candidate(line);
      if (!candidate.isEmpty()) {
        problem = flaw(candidate);
        token = problem == null ? candidate : null;
        return;
      }
      hasText |= !line.isBlank() && !line.strip().startsWith("#");
    }
    if (hasText || content.startsWith("{")) {
      problem = place + " holds text, but no SciToken. A token is one line that starts with eyJ";
    }
  }

  /** An issuer's JSON reply also holds a refresh token, which must never be sent. */
  private static String accessToken(String json) {
    try {
      return FlatJson.parse(json).getOrDefault("access_token", "");
    } catch (IllegalArgumentException e) {
      return "";
    }
  }

  private @Nullable String flaw(String text) {
    if (text.length() > Limits.TOKEN_CHARS) {
      return this
          + " is over the limit of "
          + Limits.TOKEN_CHARS
          + " characters. Get one with fewer scopes";
    }
    Token parsed = Token.parse(text, source).orElse(null);
    if (parsed == null || !parsed.isSigned()) {
      return this + " is damaged, or broken across lines. Save it again";
    }
    if (parsed.claims().algorithm().startsWith("HS")) {
      return this + " is an IDTOKEN, which must never be sent whole. Put it in ~/.condor/tokens.d";
    }
    Instant expires = parsed.claims().expires().orElse(Instant.MAX);
    return expires.isBefore(Instant.now())
        ? this + " expired at " + expires + ". Get a new one"
        : null;
  }

  /** Where the token was found. */
  @Override
  public String toString() {
    return "the token in " + source;
  }
}
