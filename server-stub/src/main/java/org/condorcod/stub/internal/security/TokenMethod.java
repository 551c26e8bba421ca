package org.condorcod.stub.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.condorcod.internal.security.token.TokenKeys;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.RandomBytes;

/**
 * IDTOKENS: each side proves that it knows the token's signature (condor_auth_passwd.cpp). All
 * three messages are sent even after a failure, so that both sides can then try the next method.
 */
record TokenMethod(Tokens tokens) implements Method {
  private static final RandomBytes RANDOM = new RandomBytes(new SecureRandom());
  private static final int OK = 0;
  private static final int ERROR = -1;
  private static final byte[] NONE = new byte[0];

  @Override
  public String name() {
    return "IDTOKENS";
  }

  @Override
  public int bit() {
    return 2048;
  }

  @Override
  public Optional<String> authenticate(Channel channel) {
    boolean offered = channel.getInt() == OK;
    String client = getName(channel);
    String signedText = channel.getString();
    byte[] clientNonce = getField(channel);
    channel.finishMessage();

    String user = client.split("@", -1)[0];
    TokenKeys keys =
        offered && clientNonce.length == TokenKeys.NONCE_BYTES
            ? tokens.keys(user, signedText).orElse(null)
            : null;
    String server = "condor@" + tokens.userDomain();
    byte[] serverNonce = RANDOM.next(TokenKeys.NONCE_BYTES);
    if (keys == null) {
      send(channel, ERROR, List.of("", ""), List.of(NONE, NONE, NONE));
    } else {
      byte[] proof = keys.serverProof(client, server, clientNonce, serverNonce);
      send(channel, OK, List.of(client, server), List.of(clientNonce, serverNonce, proof));
    }

    boolean convinced = channel.getInt() == OK;
    getName(channel); // The proof covers this name, and the nonce that follows.
    getField(channel);
    byte[] proof = getField(channel);
    channel.finishMessage();
    boolean proved =
        convinced
            && keys != null
            && MessageDigest.isEqual(proof, keys.clientProof(client, serverNonce));
    return proved ? Optional.of(user) : Optional.empty();
  }

  private static void send(Channel channel, int status, List<String> names, List<byte[]> fields) {
    channel.putInt(status);
    for (String name : names) {
      channel.putInt(name.getBytes(UTF_8).length);
      channel.putString(name);
    }
    for (byte[] field : fields) {
      channel.putInt(field.length);
      channel.putBytes(field);
    }
    channel.endMessage();
  }

  private static String getName(Channel channel) {
    channel.getInt(); // its length
    return channel.getString();
  }

  private static byte[] getField(Channel channel) {
    return channel.getBytes((int) channel.getInt());
  }
}
