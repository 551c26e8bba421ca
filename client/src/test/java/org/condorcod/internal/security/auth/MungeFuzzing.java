package org.condorcod.internal.security.auth;

import java.io.IOException;
import java.util.Map;
import org.condorcod.classad.ClassAd;
import org.condorcod.fuzz.Scratch;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.security.Cod;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Tape;

/** Passes a fuzzer's input to the MUNGE method, as the reply of munged. */
public final class MungeFuzzing {
  public static final String SEED = "\0`mK\004\003\0\0\0\0\016\0\0\0\0\0\010MUNGE:a\0";

  private MungeFuzzing() {}

  /** Whether a credential was read. The daemon accepts any. */
  public static boolean reply(byte[] input, Scratch scratch) throws IOException {
    Tape verdict = Tape.blank();
    Channel daemon = verdict.channel();
    daemon.putInt(0);
    daemon.endMessage();
    var server =
        new AuthMethod.Server(
            DaemonAddress.parse("localhost:9618"),
            ClassAd.builder().build(),
            Command.CA_AUTH_CMD,
            Cod.soon());
    return new MungeMethod(
                Scratch.config(Map.of("MUNGE_SOCKET", scratch.socket(input))), Cod.RANDOM)
            .authenticate(Tape.playing(verdict.written()).channel(), server)
        instanceof AuthMethod.Accepted;
  }
}
