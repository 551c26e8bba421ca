package org.condorcod.stub.internal.security;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.security.crypto.KeyExchange;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Protection;
import org.condorcod.internal.wire.RandomBytes;

/**
 * What a daemon does after a client's first ad (daemon_command.cpp). Where it returns no session
 * the caller hangs up, as a real daemon does, mostly without a reply.
 */
public final class Handshake {
  private static final RandomBytes RANDOM = new RandomBytes(new SecureRandom());
  private static final long SESSION_SECONDS = 86_400;

  /** The server keeps a session a little longer than the client, to allow for delays. */
  private static final long GRACE_SECONDS = 20;

  private final Policy policy;
  private final Tokens tokens;
  private final Method fs;
  private final Sessions sessions;
  private final String validCommands;

  /** FS admits {@code self} alone. {@code validCommands} lists numbers, with commas between. */
  public Handshake(
      Policy policy, String self, Tokens tokens, Sessions sessions, String validCommands) {
    this.policy = policy;
    this.tokens = tokens;
    this.fs = new FsMethod(self, policy.old());
    this.sessions = sessions;
    this.validCommands = validCommands;
  }

  /**
   * Answers {@code hello}, and protects the channel. If not {@code authorized}, ends by denying.
   */
  public Optional<Session> answer(Channel channel, ClassAd hello, boolean authorized) {
    Optional<Session> session =
        says(hello, "UseSession", "YES")
            ? resume(channel, hello)
            : negotiate(channel, hello, authorized);
    return session.filter(s -> authorized);
  }

  private Optional<Session> resume(Channel channel, ClassAd hello) {
    Optional<Session> session = hello.string("Sid").flatMap(sessions::find);
    if (!policy.old() && hello.bool("ResumeResponse").orElse(false)) {
      ClassAd.Builder response = ClassAd.builder().set("ReturnCode", "SID_NOT_FOUND");
      if (session.isPresent()) {
        response
            .set("ReturnCode", "AUTHORIZED")
            .set("RemoteVersion", policy.version())
            .set("Nonce", Base64.getEncoder().encodeToString(RANDOM.next(33)));
      }
      send(channel, response);
    }
    session.ifPresent(s -> channel.protect(s.protection(), RANDOM));
    return session;
  }

  private Optional<Session> negotiate(Channel channel, ClassAd hello, boolean authorized) {
    List<String> offered = list(hello, "CryptoMethods");
    List<Cipher> ciphers =
        policy.ciphers().stream().filter(cipher -> offered.contains(cipher.wireName())).toList();
    if (ciphers.isEmpty()
        || says(hello, "Authentication", "NEVER")
        || (policy.encryption() && says(hello, "Encryption", "NEVER"))
        || (policy.integrity() && says(hello, "Integrity", "NEVER"))) {
      return Optional.empty();
    }
    Cipher cipher = ciphers.get(0);
    boolean encryption = cipher == Cipher.AES || policy.encryption() || wants(hello, "Encryption");
    boolean integrity = cipher == Cipher.AES || policy.integrity() || wants(hello, "Integrity");
    Optional<String> peerKey = hello.string("ECDHPublicKey").filter(key -> !policy.old());
    Optional<KeyExchange> exchange = peerKey.map(key -> new KeyExchange(RANDOM));
    List<Method> methods = methods(hello, exchange.isPresent());
    long seconds = sessionSeconds(hello);

    ClassAd.Builder terms = terms(methods, ciphers, seconds);
    terms.set("Encryption", encryption ? "YES" : "NO").set("Integrity", integrity ? "YES" : "NO");
    exchange.ifPresent(ours -> terms.set("ECDHPublicKey", ours.publicKey()));
    send(channel, terms);

    Identity identity = authenticate(channel, methods).orElse(null);
    if (identity == null) {
      return Optional.empty();
    }
    channel.hold();
    channel.putInt(exchange.isPresent() ? 0 : 1); // whether a key follows
    channel.endMessage();
    byte[] key =
        exchange.isPresent()
            ? exchange.get().sessionKey(peerKey.orElseThrow(), cipher)
            : sendKey(channel, cipher);
    Protection protection = new Protection(cipher, key, encryption, integrity);
    channel.protect(protection, RANDOM);
    Session session = new Session(identity.user(), identity.method(), protection, false);
    send(
        channel,
        ClassAd.builder()
            .set("User", identity.user() + "@" + tokens.userDomain())
            .set("TriedAuthentication", true)
            .set("Sid", sessions.add(session, Duration.ofSeconds(seconds + GRACE_SECONDS)))
            .set("ValidCommands", validCommands)
            .set("ReturnCode", authorized ? "AUTHORIZED" : "DENIED"));
    channel.flush();
    return Optional.of(session);
  }

  private ClassAd.Builder terms(List<Method> methods, List<Cipher> ciphers, long seconds) {
    String cipherNames = ciphers.stream().map(Cipher::wireName).collect(Collectors.joining(","));
    ClassAd.Builder terms =
        ClassAd.builder()
            .set("Enact", "YES")
            .set("RemoteVersion", policy.version())
            .set("Authentication", "YES")
            .set("AuthMethodsList", String.join(",", methods.stream().map(Method::name).toList()))
            .set("AuthMethods", methods.isEmpty() ? "" : methods.get(0).name())
            .set("CryptoMethods", cipherNames)
            .set("SessionDuration", Long.toString(seconds))
            .set("SessionLease", 3600);
    if (!policy.old()) {
      terms
          .set("CryptoMethods", ciphers.get(0).wireName())
          .set("CryptoMethodsList", cipherNames)
          .set("NegotiatedSession", true)
          .set("TrustDomain", tokens.issuer())
          .set("IssuerKeys", Tokens.KEY_ID);
    }
    return terms;
  }

  /** Tokens came after 8.8, and the stub cannot wrap a key with one in place of ECDH. */
  private List<Method> methods(ClassAd hello, boolean ecdh) {
    List<String> offered = list(hello, "AuthMethods");
    List<Method> methods = new ArrayList<>();
    if (offered.contains("FS")) {
      methods.add(fs);
    }
    if (ecdh && offered.stream().anyMatch(name -> name.matches("(ID)?TOKENS?"))) {
      methods.add(new TokenMethod(tokens));
    }
    return methods;
  }

  private record Identity(String user, String method) {}

  /** The client offers what it has left, until a method works or none remains. */
  private static Optional<Identity> authenticate(Channel channel, List<Method> methods) {
    List<Method> untried = new ArrayList<>(methods);
    while (true) {
      long offered = channel.getInt();
      channel.finishMessage();
      Method method =
          untried.stream().filter(m -> (m.bit() & offered) != 0).findFirst().orElse(null);
      channel.putInt(method == null ? 0 : method.bit());
      channel.endMessage();
      if (method == null) {
        return Optional.empty();
      }
      untried.remove(method);
      Optional<String> user = method.authenticate(channel);
      if (user.isPresent()) {
        return Optional.of(new Identity(user.get(), method.name()));
      }
    }
  }

  /** Without ECDH the server picks the key, and under FS sends it as it is (authentication.cpp). */
  private static byte[] sendKey(Channel channel, Cipher cipher) {
    byte[] key = RANDOM.next(cipher == Cipher.AES ? 32 : 24);
    channel.putInt(key.length);
    channel.putInt(cipher.code());
    channel.putInt(0); // its duration
    channel.putInt(key.length);
    channel.putBytes(key);
    channel.endMessage();
    return key;
  }

  private static long sessionSeconds(ClassAd hello) {
    String asked = hello.string("SessionDuration").orElse("");
    return asked.matches("[0-9]{1,9}")
        ? Math.min(Long.parseLong(asked), SESSION_SECONDS)
        : SESSION_SECONDS;
  }

  private static void send(Channel channel, ClassAd.Builder ad) {
    channel.putAd(ad.build());
    channel.endMessage();
  }

  private static List<String> list(ClassAd ad, String name) {
    return Arrays.asList(ad.string(name).orElse("").toUpperCase(Locale.ROOT).split("[, ]+", -1));
  }

  private static boolean wants(ClassAd hello, String feature) {
    return says(hello, feature, "REQUIRED") || says(hello, feature, "PREFERRED");
  }

  private static boolean says(ClassAd ad, String name, String word) {
    return ad.string(name).orElse("").equalsIgnoreCase(word);
  }
}
