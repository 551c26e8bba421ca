package org.condorcod.internal.starter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.stream.Collectors;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;

/** The commands that a starter serves to its job's owner (starter.cpp). */
public record StarterClient(Connector connector, DaemonAddress address) {
  private static final int MAX_KEY_CHARS = 1 << 16;

  /** A started sshd. The connection now speaks SSH. */
  public record Sshd(String user, String hostKey, String privateKey, Channel.Handover socket) {
    @Override
    public String toString() {
      return "Sshd[" + user + "]";
    }
  }

  /**
   * Up to {@code count} bytes of a file that the job's ad names in {@code TransferOutput}. Empty if
   * the starter says to try again, as it does while the file does not exist.
   */
  public Optional<byte[]> read(String file, long offset, int count, Deadline deadline) {
    ClassAd request =
        peekAt(List.of(file), count).set("TransferOffsets", Expr.parse("{" + offset + "}")).build();
    try (Connection connection = send(Command.STARTER_PEEK, request, deadline)) {
      if (!isAccepted(readAd(connection))) {
        return Optional.empty();
      }
      byte[] bytes = readFile(connection, count);
      readFileCount(connection);
      return Optional.of(bytes);
    }
  }

  /**
   * The sizes of these files, taken in this order. No file is read. A starter that may send no
   * bytes of a file's tail gives the file's end as the offset.
   */
  public Optional<long[]> sizes(List<String> files, Deadline deadline) {
    try (Connection connection = send(Command.STARTER_PEEK, peekAt(files, 0).build(), deadline)) {
      ClassAd reply = readAd(connection);
      if (!isAccepted(reply)) {
        return Optional.empty();
      }
      long[] sizes = parseNumbers(reply.expr("TransferOffsets").map(Expr::toString).orElse(""));
      if (sizes.length != files.size()) {
        throw malformed("a wrong number of file sizes");
      }
      for (int i = 0; i < sizes.length; i++) {
        readFile(connection, 0);
      }
      readFileCount(connection);
      return Optional.of(sizes);
    }
  }

  /** Has the starter run sshd on this connection. Empty if the starter says to try again. */
  public Optional<Sshd> startSshd(Deadline deadline) {
    try {
      // The site's own type is RSA as a rule, and such a key takes a second to make.
      return startSshd(ClassAd.builder().set("SSHKeyGenArgs", "-t ed25519").build(), deadline);
    } catch (CodException e) {
      if (!e.daemonMessage().orElse("").contains("sshd_setup")) {
        throw e;
      }
      return startSshd(ClassAd.builder().build(), deadline); // FIPS mode refuses Ed25519.
    }
  }

  private Optional<Sshd> startSshd(ClassAd request, Deadline deadline) {
    Connection connection = send(Command.START_SSHD, request, deadline);
    Optional<Sshd> sshd = Optional.empty();
    try {
      ClassAd reply = readAd(connection);
      if (isAccepted(reply)) {
        sshd =
            Optional.of(
                new Sshd(
                    reply.string("RemoteUser").orElseThrow(() -> malformed("no user")),
                    key(reply, "SSHPublicServerKey").strip(),
                    key(reply, "SSHPrivateClientKey"),
                    connection.channel().handOver()));
      }
      return sshd;
    } finally {
      if (sshd.isEmpty()) {
        connection.close();
      }
    }
  }

  /** Drops the security session, once the starter has ended. */
  public void forget() {
    connector.forget(address);
  }

  private static ClassAd.Builder peekAt(List<String> files, int count) {
    String names =
        files.stream()
            .map(file -> Expr.of(file).toString())
            .collect(Collectors.joining(",", "{", "}"));
    return ClassAd.builder().set("TransferFiles", Expr.parse(names)).set("MaxTransferBytes", count);
  }

  private Connection send(Command command, ClassAd request, Deadline deadline) {
    return StartdClient.harmless(
        () ->
            connector.send(
                address,
                command,
                null,
                deadline,
                (channel, peer) -> {
                  channel.putAd(request);
                  channel.endMessage();
                }));
  }

  private static ClassAd readAd(Connection connection) {
    ClassAd reply = connection.channel().getAd();
    connection.channel().finishMessage();
    return reply;
  }

  private static boolean isAccepted(ClassAd reply) {
    boolean accepted = reply.bool("Result").orElse(false);
    if (accepted || reply.bool("Retry").orElse(false)) {
      return accepted;
    }
    String words = reply.string("ErrorString").orElse("no reason given").strip();
    throw new CodException(Reason.REFUSED, "The job's starter refused: " + words)
        .withDaemonMessage(words);
  }

  /** Under AES a file comes as a message for each chunk, and otherwise bare (reli_sock.cpp). */
  private byte[] readFile(Connection connection, int limit) {
    Channel channel = connection.channel();
    boolean inMessages = connection.peer().encrypted() && connection.peer().cipher().equals("AES");
    long size = channel.getInt();
    long chunk = inMessages ? channel.getInt() : 1;
    channel.finishMessage();
    if (size < 0 || size > limit || chunk < 1) {
      throw malformed("a file of an impossible size");
    } else if (size == 0) {
      channel.getInt(); // A filler, which starts the next message.
      return new byte[0];
    } else if (!inMessages) {
      return channel.getUnframed((int) size);
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) size);
    while (bytes.hasRemaining()) {
      bytes.put(channel.getBytes((int) Math.min(chunk, bytes.remaining())));
      channel.finishMessage();
    }
    return bytes.array();
  }

  /** We have no use for it, but a starter logs an error if it cannot send it. */
  private static void readFileCount(Connection connection) {
    connection.channel().getInt();
    connection.channel().finishMessage();
  }

  private long[] parseNumbers(String list) {
    var words = new StringTokenizer(list, "{}, ");
    long[] numbers = new long[words.countTokens()];
    try {
      Arrays.setAll(numbers, i -> Long.parseUnsignedLong(words.nextToken()));
    } catch (NumberFormatException e) {
      throw malformed("a file size that is not a number");
    }
    return numbers;
  }

  private String key(ClassAd reply, String attribute) {
    String encoded = reply.string(attribute).orElse("");
    try {
      if (!encoded.isEmpty() && encoded.length() <= MAX_KEY_CHARS) {
        return new String(Base64.getMimeDecoder().decode(encoded), US_ASCII);
      }
    } catch (IllegalArgumentException e) {
      throw malformed("a damaged " + attribute);
    }
    throw malformed("no usable " + attribute);
  }

  private CodException malformed(String what) {
    return new CodException(
        Reason.PROTOCOL_ERROR, "The starter " + address + " sent " + what + ".");
  }
}
