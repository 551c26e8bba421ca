package org.condorcod.internal.security.token;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.text.TextFile;
import org.condorcod.internal.wire.Command;
import org.jspecify.annotations.Nullable;

/**
 * One search for the first token that a daemon can accept, with a reason for each that it cannot.
 */
public final class TokenSearch {
  private static final Log LOG = Log.of(TokenSearch.class);
  private static final int MAX_REASONS = 20;

  /** Every token begins with the start of a JSON object, in base64. */
  private static final String START = "eyJ";

  private final String trustDomain;
  private final List<String> keyIds;
  private final Instant now;
  private final List<String> reasons = new ArrayList<>();
  private int skipped;
  private Command.Access access = Command.Access.ALLOW;
  private @Nullable Token found;
  private @Nullable Token limited;

  /** A search for a daemon that names this trust domain and these keys; each may be empty. */
  public TokenSearch(String trustDomain, List<String> keyIds, Instant now) {
    this.trustDomain = trustDomain;
    this.keyIds = keyIds;
    this.now = now;
  }

  /** Prefers tokens whose scope allows that access. Another is used only if there is none. */
  public void prefer(Command.Access wanted) {
    access = wanted;
  }

  /** Looks through the files of those folders. */
  public void look(TokenFolders folders) {
    for (Path file : folders.files(this::skip)) {
      try {
        look(TextFile.read(file, Limits.CREDENTIAL_BYTES), file.toString());
      } catch (CodException e) {
        skip(e.getMessage());
      }
      if (found != null) {
        return;
      }
    }
  }

  /** Looks through the text of a token file: one token a line, and comments after {@code #}. */
  public void look(String text, String source) {
    String lines = TextFile.normalize(text);
    int before = skipped;
    for (int from = 0, number = 1; from < lines.length() && found == null; number++) {
      int to = lines.indexOf('\n', from) < 0 ? lines.length() : lines.indexOf('\n', from);
      String candidate = candidate(lines.substring(from, to));
      if (!candidate.isEmpty()) {
        consider(candidate, "line " + number + " of " + source);
      }
      from = to + 1;
    }
    if (found == null && skipped == before) {
      skip(source + " holds no token");
    }
  }

  /** The token on a line, without the quotes, label or comment that a paste may put around it. */
  static String candidate(String line) {
    int from = line.indexOf(START);
    if (from < 0
        || line.lastIndexOf('#', from) >= 0
        || (from > 0 && "+/".indexOf(line.charAt(from - 1)) >= 0)
        || (from > 0 && isTokenChar(line.charAt(from - 1)))) {
      return "";
    }
    int to = from;
    while (to < line.length() && isTokenChar(line.charAt(to))) {
      to++;
    }
    return line.substring(from, to);
  }

  private static boolean isTokenChar(char c) {
    return (c < 128 && Character.isLetterOrDigit(c)) || c == '-' || c == '_' || c == '.';
  }

  private void consider(String text, String origin) {
    if (text.length() > Limits.TOKEN_CHARS) {
      skip(origin + " is over the limit of " + Limits.TOKEN_CHARS + " characters");
      return;
    }
    Optional<Token> token = Token.parse(text, "the token on " + origin);
    if (token.isEmpty()) {
      skip(origin + " is not a whole token: it is damaged, or broken across lines");
      return;
    }
    Optional<String> unfit = token.get().unfitFor(trustDomain, keyIds, now);
    if (unfit.isPresent()) {
      skip(token.get() + " " + unfit.get());
    } else if (access != Command.Access.ALLOW && !token.get().claims().allows(access)) {
      skip(token.get() + " has a scope without " + access);
      limited = limited == null ? token.get() : limited;
    } else {
      found = token.get();
    }
  }

  private void skip(String reason) {
    LOG.debug(() -> "IDTOKENS: " + reason);
    if (++skipped <= MAX_REASONS) {
      reasons.add(reason.endsWith(".") ? reason.substring(0, reason.length() - 1) : reason);
    }
  }

  /** The token to use. */
  public Optional<Token> found() {
    return Optional.ofNullable(found != null ? found : limited);
  }

  /** Why each token, file or folder was skipped. */
  public String reasons() {
    int more = skipped - reasons.size();
    return String.join("; ", reasons) + (more > 0 ? "; and " + more + " more" : "");
  }
}
