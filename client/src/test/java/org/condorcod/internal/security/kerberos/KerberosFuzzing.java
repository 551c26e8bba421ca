package org.condorcod.internal.security.kerberos;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.condorcod.fuzz.Scratch;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.security.Cod;

/** Passes a fuzzer's input to the Kerberos parsers, which refuse with a KerberosException. */
public final class KerberosFuzzing {
  private static final Principal ANN = new Principal(List.of("ann"), "A.TEST");
  private static final String OWNER = number(1) + number(1) + counted("A.TEST") + counted("ann");
  private static final String ENTRY =
      OWNER
          + (number(2) + number(2) + counted("A.TEST") + counted("krbtgt") + counted("A.TEST"))
          + ("\0\022" + counted("k".repeat(32)))
          + (number(0) + number(0) + number(-1) + "\0".repeat(9) + number(0) + number(0))
          + (counted("\002\001\005") + counted(""));

  private KerberosFuzzing() {}

  public static String cacheSeed() {
    return "\005\004\0\0" + OWNER + ENTRY;
  }

  /** The replies: the default cache's name, its owner, the ids of its entries, and one entry. */
  public static String kcmSeed() {
    return kcmReply("0\0") + kcmReply(OWNER) + kcmReply("i".repeat(16)) + kcmReply(ENTRY);
  }

  public static String messageSeed() {
    Der fields = Der.fields(Der.of(Instant.EPOCH), Der.of(7), ANN.name(), Der.of(ANN.realm()));
    return new String(fields.asMessage(27).encode(), ISO_8859_1);
  }

  public static boolean cache(byte[] input, Scratch scratch) throws IOException {
    return useCache("FILE:" + scratch.file(input), "", scratch);
  }

  public static boolean kcm(byte[] input, Scratch scratch) throws IOException {
    return useCache("KCM:", "[libdefaults]\nkcm_socket = " + scratch.socket(input), scratch);
  }

  /** Skips input that could include this machine's files. */
  public static boolean conf(byte[] input, Scratch scratch) throws IOException {
    if (new String(input, ISO_8859_1).replace("\0", "").contains("include")) {
      return false;
    }
    var conf = new Krb5Conf(Scratch.config(Map.of("KRB5_CONFIG", scratch.file(input))));
    conf.findsKdcsInDns();
    return !conf.kdcs(conf.realmOf("ep.a.test").orElse("")).isEmpty();
  }

  /** Reads the input as a reply, as the decrypted part of one, and as a wrapped key. */
  public static void message(byte[] input) throws IOException {
    var ticket =
        new Ticket(ANN, ANN, 18, new byte[32], Instant.MAX, Der.of(1).encode(), Duration.ZERO);
    var request = new ApRequest(ticket, null, Cod.RANDOM);
    mustRefuse(() -> request.checkReply(input));
    mustRefuse(() -> request.unwrap(input));
    Der message = Der.parse(input);
    Der encrypted = ticket.key().encrypt(12, message, Cod.RANDOM);
    mustRefuse(() -> request.checkReply(Der.fields(null, null, encrypted).asMessage(15).encode()));
    Principal.parse(message.body().field(2), message.body().field(3)).name();
  }

  private interface Step {
    void run() throws KerberosException;
  }

  private static void mustRefuse(Step step) {
    try {
      step.run();
    } catch (KerberosException expected) {
      return;
    }
    throw new AssertionError("A forged reply was accepted");
  }

  private static boolean useCache(String name, String conf, Scratch scratch) throws IOException {
    String confFile = scratch.file(conf.getBytes(ISO_8859_1));
    Config config = Scratch.config(Map.of("KRB5CCNAME", name, "KRB5_CONFIG", confFile));
    Ticket ticket = CredentialCache.read(config, new Krb5Conf(config)).ticketGrantingTicket();
    return Der.parse(new ApRequest(ticket, Der.of(1), Cod.RANDOM).encoded()).isMessage(14);
  }

  private static String kcmReply(String body) {
    return number(body.length() + 4) + number(0) + number(0) + body;
  }

  private static String counted(String text) {
    return number(text.length()) + text;
  }

  private static String number(int value) {
    return new String(ByteBuffer.allocate(4).putInt(value).array(), ISO_8859_1);
  }
}
