package org.condorcod.internal.starter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.fuzz.Scratch;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.security.Peer;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Tape;

/** Passes a fuzzer's input to the parsers of what a starter sends. */
public final class StarterFuzzing {
  private static final int FILE_BYTES = 100;
  private static final List<String> STARTDS =
      List.of(
          "<192.0.2.7:9618?PrivAddr=%3c192.0.2.8:9618%3fsock%3dstartd_7%3e&sock=startd_7>",
          "<192.0.2.7:9700?addrs=192.0.2.7-9700&noUDP>",
          "<192.0.2.7:9700?CCBID=198.51.100.2:9618#1#41>");

  private StarterFuzzing() {}

  /** A reply ad, and a file in the form that it has under AES and then in the other. */
  public static String replySeed() {
    Tape tape = Tape.blank();
    Channel starter = tape.channel();
    starter.putAd(ClassAd.parse("[TransferOffsets = {0, 12}; SSHPublicServerKey = \"a2V5\"]"));
    starter.endMessage();
    starter.putInt(3);
    starter.putInt(65_536);
    starter.endMessage();
    starter.putBytes(new byte[3]);
    starter.endMessage();
    starter.putInt(3);
    starter.endMessage();
    starter.putUnframed(new byte[3]);
    starter.flush();
    return new String(tape.written(), ISO_8859_1);
  }

  /** Calls the client's private parsers, since a connection for each input would use up ports. */
  public static void reply(byte[] input) {
    Channel channel = Tape.playing(input).channel();
    try (var connector = new Connector(Scratch.config(Map.of()), null, null)) {
      var client = new StarterClient(connector, DaemonAddress.parse("192.0.2.7:9618"));
      ClassAd ad = channel.getAd();
      channel.finishMessage();
      call(client, "parseNumbers", ad.expr("TransferOffsets").map(Expr::toString).orElse(""));
      call(client, "key", ad, "SSHPublicServerKey");
      for (String cipher : List.of("AES", "BLOWFISH")) {
        var connection = new Played(channel, new Peer("", "", "", cipher, true, true));
        if (((byte[]) call(client, "readFile", connection, FILE_BYTES)).length > FILE_BYTES) {
          throw new AssertionError("More was read than was asked for");
        }
      }
    }
  }

  /** Reads the line's last part as an address. The job must not be able to choose the host. */
  public static void announcement(byte[] input) {
    String starter = Announcement.parse(input).map(Announcement::detail).orElse("");
    var addresses = new StarterAddresses(Scratch.config(Map.of()));
    for (String text : STARTDS) {
      DaemonAddress startd = DaemonAddress.parse(text);
      DaemonAddress found = addresses.translate(startd, starter).orElse(startd);
      if (!found.host().equals(startd.host())) {
        throw new AssertionError(starter + " led to " + found);
      }
    }
  }

  private static Object call(StarterClient client, String name, Object... arguments) {
    for (Method method : StarterClient.class.getDeclaredMethods()) {
      if (method.getName().equals(name)) {
        try {
          method.setAccessible(true);
          return method.invoke(client, arguments);
        } catch (InvocationTargetException | IllegalAccessException e) {
          if (e.getCause() instanceof CodException refused) {
            throw refused;
          }
          throw new IllegalStateException(e);
        }
      }
    }
    throw new AssertionError("StarterClient has no method " + name);
  }

  private record Played(Channel channel, Peer peer) implements Connection {
    @Override
    public void close() {}
  }
}
