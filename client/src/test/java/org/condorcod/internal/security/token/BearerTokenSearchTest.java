package org.condorcod.internal.security.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.condorcod.internal.config.Config;
import org.condorcod.testing.Skip;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BearerTokenSearchTest {
  private final Map<String, String> environment =
      new HashMap<>(Map.of("CONDOR_CONFIG", "ONLY_ENV"));

  @TempDir Path folder;

  @Test
  void namesTheLimitOfALongToken() {
    environment.put("BEARER_TOKEN", token("a".repeat(20_000)));

    assertThat(search().problem()).contains("over the limit of 16384 characters");
  }

  @Test
  void aLargeUserIdIsUnsigned() throws IOException {
    Skip.unless(System.getProperty("user.name").equals("root"), "Only root can give a file away");
    Files.setAttribute(folder, "unix:uid", (int) 3_000_000_000L);

    assertThat(Config.ownerId(folder)).isEqualTo("3000000000");
  }

  @Test
  void placesAreSearchedInOrder() throws IOException {
    environment.put("XDG_RUNTIME_DIR", folder.toString());
    environment.put("BEARER_TOKEN", " ");
    environment.put("BEARER_TOKEN_FILE", folder.resolve("named").toString());
    Files.writeString(
        folder.resolve("bt_u" + Files.getAttribute(folder, "unix:uid")), token("runtime"));
    assertThat(search().token()).contains(token("runtime"));
    Files.writeString(folder.resolve("named"), token("named"));
    assertThat(search().token()).contains(token("named"));
    environment.put("BEARER_TOKEN", token("variable"));
    assertThat(search().token()).contains(token("variable"));

    environment.put("_CONDOR_SCITOKENS_FILE", folder.resolve("setting").toString());
    assertThat(search().token()).isEmpty();
    Files.writeString(folder.resolve("setting"), token("setting"));
    assertThat(search().token()).contains(token("setting"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s",
        "%s\r\n",
        "\uFEFF%s",
        "\n# from the issuer\n  %s  \n\n",
        "\"%s\"",
        "Bearer %s",
        "export BEARER_TOKEN='%s'",
        "{\n \"refresh_token\": \"eyJhbGciOiJub25lIn0.e30.\",\n \"access_token\": \"%s\"\n}"
      })
  void readsATokenAsPeopleSaveIt(String form) throws IOException {
    for (String charset : List.of("UTF-8", "UTF-16LE")) {
      save(form.replace("%s", token("ann")).getBytes(Charset.forName(charset)));
      assertThat(search().token()).contains(token("ann"));
    }
  }

  @Test
  void namesWhatIsWrongWithoutShowingTheToken() throws IOException {
    String good = token("ann");
    Map<String, String> problems =
        Map.of(
            good.substring(0, 40) + "\n" + good.substring(40),
            "broken across lines",
            TestTokens.signedText(good),
            "damaged",
            TestTokens.of("ann"),
            "is an IDTOKEN",
            "{\"refresh_token\":\"" + good + "\"}",
            "no SciToken",
            "Error: not logged in",
            "no SciToken");
    for (var problem : problems.entrySet()) {
      save(problem.getKey().getBytes(UTF_8));
      assertThat(search().token()).isEmpty();
      assertThat(search().problem())
          .contains(folder.toString(), problem.getValue())
          .doesNotContain(TestTokens.encode(TestTokens.signature()));
    }
  }

  private void save(byte[] content) throws IOException {
    environment.put("BEARER_TOKEN_FILE", Files.write(folder.resolve("token"), content).toString());
  }

  private BearerTokenSearch search() {
    return new BearerTokenSearch(Config.load(environment, Map.of()));
  }

  private static String token(String subject) {
    return String.join(
        ".",
        TestTokens.encode("{\"alg\":\"ES256\"}".getBytes(UTF_8)),
        TestTokens.encode(("{\"sub\":\"" + subject + "\",\"aud\":[\"a\"]}").getBytes(UTF_8)),
        TestTokens.encode(TestTokens.signature()));
  }
}
