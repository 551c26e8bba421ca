package org.condorcod.internal.security.token;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenSearchTest {
  private static final Instant NOW = Instant.ofEpochSecond(1_700_000_000);
  private static final String GOOD = TestTokens.of("me@pool.test");
  private static final String FOREIGN =
      TestTokens.of("POOL", "{\"iss\":\"far.test\",\"sub\":\"me@far.test\"}");

  @TempDir Path home;

  @Test
  void userWithNoHomeFolderIsToldSo() {
    Config config =
        Config.load(Map.of("CONDOR_CONFIG", "ONLY_ENV"), Map.of("SEC_TOKEN_SYSTEM_DIRECTORY", ""));
    TokenSearch search = new TokenSearch("", List.of(), Instant.now());
    String home = System.setProperty("user.home", "?");
    try {
      search.look(new TokenFolders(config));
    } finally {
      System.setProperty("user.home", home);
    }
    assertThat(search.reasons()).contains("no home folder", "SEC_TOKEN_DIRECTORY");
  }

  @Test
  void fileWithCommentsAndTwoTokensGivesBothWhole() {
    String text = "# from " + GOOD + "\r\n\r\n" + FOREIGN + "\r\n\r\n" + GOOD;

    Token first = search("far.test", text).found().orElseThrow();
    Token second = search("pool.test", text).found().orElseThrow();

    assertThat(first.signedText()).isEqualTo(TestTokens.signedText(FOREIGN));
    assertThat(second).hasToString("the token on line 5 of tokens");
    byte[] nonce = new byte[TokenKeys.NONCE_BYTES];
    assertThat(second.keys().clientProof("me", nonce))
        .isEqualTo(
            new TokenKeys(TestTokens.signedText(GOOD), TestTokens.signature())
                .clientProof("me", nonce));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\uFEFF%s", " \t%s\u00a0", "\"%s\"", "TOKEN='%s'", "%s= # mine"})
  void pastedTokenIsFound(String form) {
    assertThat(search("pool.test", form.replace("%s", GOOD)).found()).isPresent();
  }

  @Test
  void damagedTokensAreExplained() {
    String text =
        String.join(
            "\n",
            GOOD.substring(0, GOOD.length() - 5),
            GOOD.substring(0, 60),
            TestTokens.signedText(GOOD),
            "eyJ" + "A".repeat(Limits.TOKEN_CHARS));

    assertThat(search("pool.test", text).reasons().split("; "))
        .containsExactly(
            "the token on line 1 of tokens is cut short, or damaged at its end",
            "line 2 of tokens is not a whole token: it is damaged, or broken across lines",
            "the token on line 3 of tokens is cut short, or damaged at its end",
            "line 4 of tokens is over the limit of 16384 characters");
  }

  @Test
  void reasonsAreBounded() {
    assertThat(search("pool.test", (FOREIGN + "\n").repeat(1000)).reasons())
        .endsWith("; and 980 more");
  }

  @Test
  void folderGivesItsOneGoodTokenOrAReasonForEach() throws IOException {
    write("a.pem", "-----BEGIN CERTIFICATE-----\nMIIBeyJx\n-----END CERTIFICATE-----\n");
    write("b-foreign", FOREIGN);
    write("c-key", TestTokens.of("OLD", "{\"iss\":\"pool.test\",\"sub\":\"me\"}"));
    write(
        "d-late",
        TestTokens.of("POOL", "{\"iss\":\"pool.test\",\"sub\":\"me\",\"exp\":1699999999}"));
    write("good~", GOOD);
    Map<String, String> settings = Map.of("SEC_TOKEN_DIRECTORY", folder().toString());

    TokenSearch none = search(settings);
    assertThat(none.found()).isEmpty();
    assertThat(none.reasons().replace(folder() + "/", "").split("; "))
        .containsExactly(
            "good~ has a name that LOCAL_CONFIG_DIR_EXCLUDE_REGEXP excludes",
            "a.pem holds no token",
            "the token on line 1 of b-foreign is for the trust domain 'far.test', not 'pool.test'",
            "the token on line 1 of c-key is signed with the key 'OLD', and the daemon has only"
                + " 'POOL, AP'",
            "the token on line 1 of d-late expired at 2023-11-14T22:13:19Z");

    Files.writeString(write("mine", ""), GOOD + "\r\n", UTF_16);
    assertThat(search(settings).found().orElseThrow().toString()).endsWith("/mine");
  }

  @Test
  void fileThatOthersCanReadComesLast() throws IOException {
    Path open = write("a", TestTokens.of("open"));
    Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(user(search(Map.of()))).isEqualTo("open");

    write("b", TestTokens.of("private"));
    assertThat(user(search(Map.of()))).isEqualTo("private");
  }

  @Test
  void tokenDirectoryReplacesTheUsualFolders(@TempDir Path system) throws IOException {
    Files.writeString(system.resolve("token"), TestTokens.of("system"));
    assertThat(user(search(Map.of("SEC_TOKEN_SYSTEM_DIRECTORY", system.toString()))))
        .isEqualTo("system");

    write("mine", GOOD);
    TokenSearch search = search(Map.of("SEC_TOKEN_DIRECTORY", home + "/gone"));
    assertThat(search.found()).isEmpty();
    assertThat(search.reasons()).isEqualTo(home + "/gone does not exist");
  }

  private static String user(TokenSearch search) {
    return search.found().orElseThrow().claims().subject();
  }

  private Path folder() {
    return home.resolve(".condor/tokens.d");
  }

  private Path write(String name, String text) throws IOException {
    Path file = Files.writeString(Files.createDirectories(folder()).resolve(name), text);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
  }

  private TokenSearch search(Map<String, String> settings) {
    var search = new TokenSearch("pool.test", List.of("POOL", "AP"), NOW);
    Map<String, String> environment = Map.of("CONDOR_CONFIG", "ONLY_ENV", "HOME", home.toString());
    search.look(new TokenFolders(Config.load(environment, settings)));
    return search;
  }

  private static TokenSearch search(String trustDomain, String text) {
    var search = new TokenSearch(trustDomain, List.of(), NOW);
    search.look(text, "tokens");
    return search;
  }
}
