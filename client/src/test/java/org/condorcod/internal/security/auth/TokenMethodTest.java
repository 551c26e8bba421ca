package org.condorcod.internal.security.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.Cod;
import org.condorcod.internal.security.auth.AuthMethod.Accepted;
import org.condorcod.internal.security.auth.AuthMethod.Outcome;
import org.condorcod.internal.security.auth.AuthMethod.Rejected;
import org.condorcod.internal.security.token.TestTokens;
import org.condorcod.internal.security.token.TokenKeys;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.RandomBytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenMethodTest {
  private static final String USER = "zoë@pool.test";
  private static final String TOKEN = TestTokens.of(USER);
  private static final String SIGNED = TestTokens.signedText(TOKEN);
  private static final TokenKeys KEYS = new TokenKeys(SIGNED, TestTokens.signature());
  private static final byte[] THEIR_NONCE = new byte[TokenKeys.NONCE_BYTES];

  /** The status -1, and three empty fields. */
  private static final byte[] REFUSAL = ByteBuffer.allocate(33).putLong(-1).array();

  private final List<byte[]> heard = new ArrayList<>();
  @TempDir Path folder;

  @Test
  void daemonThatKnowsTheSignatureGetsOurProof() throws IOException {
    Outcome outcome = against(nonce -> KEYS.serverProof(USER, "condor", nonce, THEIR_NONCE));

    assertThat(outcome).isInstanceOf(Accepted.class);
    assertThat(heard.get(1)).endsWith(KEYS.clientProof(USER, THEIR_NONCE));
  }

  @Test
  void impostorHearsOnlyThePublicPartOfTheToken() throws IOException {
    var guessed = new TokenKeys(SIGNED, new byte[32]);
    Outcome outcome = against(nonce -> guessed.serverProof(USER, "condor", nonce, THEIR_NONCE));

    assertThat(((Rejected) outcome).why()).contains("could not prove").doesNotContain("eyJ");
    byte[] user = USER.getBytes(UTF_8);
    ByteBuffer expected = ByteBuffer.allocate(heard.get(0).length - TokenKeys.NONCE_BYTES);
    expected.putLong(0).putLong(user.length).put(user).put((byte) 0);
    expected.put(SIGNED.getBytes(UTF_8)).put((byte) 0).putLong(TokenKeys.NONCE_BYTES);
    assertThat(expected.hasRemaining()).isFalse();
    assertThat(heard.get(0)).startsWith(expected.array());
    assertThat(heard.get(1)).isEqualTo(REFUSAL);
  }

  @Test
  void recordedProofIsNoGoodASecondTime() throws IOException {
    List<byte[]> proofs = new ArrayList<>();
    Function<byte[], byte[]> first =
        nonce -> {
          proofs.add(KEYS.serverProof(USER, "condor", nonce, THEIR_NONCE));
          return proofs.get(0);
        };

    assertThat(against(first)).isInstanceOf(Accepted.class);
    assertThat(against(first)).isInstanceOf(Rejected.class);
    assertThat(heard.get(3)).isEqualTo(REFUSAL);
  }

  @Test
  void emptyProofProvesNothing() throws IOException {
    assertThat(against(nonce -> new byte[0])).isInstanceOf(Rejected.class);
    assertThat(heard.get(1)).isEqualTo(REFUSAL);
  }

  @Test
  void overlongFieldIsAProtocolError() {
    var e = catchThrowableOfType(CodException.class, () -> against(nonce -> new byte[257]));
    assertThat(e.reason()).isEqualTo(Reason.PROTOCOL_ERROR);
  }

  @Test
  void givenTokensShutOutTheFolders() throws IOException {
    Files.writeString(folder.resolve("good"), TOKEN);
    var server =
        new AuthMethod.Server(
            DaemonAddress.parse("localhost:1"),
            ClassAd.builder().build(),
            Command.CA_AUTH_CMD,
            Cod.soon());

    assertThat(new TokenMethod(config(), null, new RandomBytes(null)).obstacle(server)).isEmpty();
    assertThat(new TokenMethod(config(), "# none\n", Cod.RANDOM).obstacle(server).orElseThrow())
        .contains("the given file holds no token");
  }

  @Test
  void credentialChangesWithTheTokens() throws IOException {
    var method = new TokenMethod(config(), null, new RandomBytes(null));
    String none = method.credential();
    Files.writeString(folder.resolve("mine"), TOKEN);
    String one = method.credential();
    assertThat(method.credential()).isEqualTo(one);
    Files.writeString(folder.resolve("mine"), TestTokens.of("somebody.else@pool.test"));

    assertThat(List.of(none, one, method.credential())).doesNotHaveDuplicates();
  }

  private Config config() {
    return Config.load(
        Map.of("CONDOR_CONFIG", "ONLY_ENV"), Map.of("SEC_TOKEN_DIRECTORY", folder.toString()));
  }

  private Outcome against(Function<byte[], byte[]> proofForNonce) throws IOException {
    return ScriptedDaemon.authenticate(
        new TokenMethod(config(), TOKEN, new RandomBytes(null)),
        channel -> {
          byte[] first = ScriptedDaemon.message(channel);
          heard.add(first);
          byte[] nonce =
              Arrays.copyOfRange(first, first.length - TokenKeys.NONCE_BYTES, first.length);
          reply(channel, nonce, proofForNonce.apply(nonce));
          heard.add(ScriptedDaemon.message(channel));
        });
  }

  private static void reply(Channel channel, byte[] nonce, byte[] proof) {
    channel.putInt(0);
    for (String name : List.of(USER, "condor")) {
      channel.putInt(name.getBytes(UTF_8).length);
      channel.putString(name);
    }
    for (byte[] field : List.of(nonce, THEIR_NONCE, proof)) {
      channel.putInt(field.length);
      channel.putBytes(field);
    }
    channel.endMessage();
  }
}
