package org.condorcod.internal.security;

import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;

/** What the daemon should do after a handshake. Also writes the handshake's first message. */
enum HandshakeMode {
  /** Run the command. */
  RUN,
  /** Check that we may run the command, and hang up. */
  CHECK,
  /** Check that we may run the command, and say so in an ad. */
  QUERY;

  /** Daemons choose their wire format by this, so it names the release whose format we use. */
  private static final String VERSION = "$CondorVersion: 23.9.6 2024-08-08 BuildID: condor-cod $";

  /** Writes the message. It is held, to go out with whatever follows before the next read. */
  void write(Channel channel, Command command, ClassAd.Builder terms) {
    terms.set("RemoteVersion", VERSION);
    if (this == RUN) {
      terms.set("Command", command.code());
    } else {
      Command wrapper = this == CHECK ? Command.DC_AUTHENTICATE : Command.DC_SEC_QUERY;
      terms.set("Command", wrapper.code()).set("AuthCommand", command.code());
    }
    channel.limitMessages(Limits.HANDSHAKE_MESSAGE_BYTES);
    channel.hold();
    channel.putInt(Command.DC_AUTHENTICATE.code());
    channel.putAd(terms.build());
    channel.endMessage();
  }

  /** The items of an attribute that is a list in a string. */
  static List<String> items(ClassAd answer, String name) {
    List<String> items = new ArrayList<>();
    StringTokenizer tokens = new StringTokenizer(answer.string(name).orElse(""), ", ");
    while (tokens.hasMoreTokens()) {
      items.add(tokens.nextToken());
    }
    return items;
  }
}
