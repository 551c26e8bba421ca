package org.condorcod.stub;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.stub.Fault.Phase;
import org.condorcod.stub.internal.StubLimits;
import org.condorcod.stub.internal.security.Session;
import org.condorcod.stub.internal.startd.Crash;

/** One connection, from the shared port's preamble through the handshake to its command. */
final class ClientConnection {
  private static final Log LOG = Log.of(ClientConnection.class);

  private final Machine machine;
  private final SocketChannel socket;
  private final Channel channel;
  private final FaultGate gate;

  private ClientConnection(Machine machine, SocketChannel socket) {
    this.machine = machine;
    this.socket = socket;
    channel = new Channel(socket, Deadline.after(machine.timeout));
    channel.limitMessages(StubLimits.HANDSHAKE_BYTES);
    gate = new FaultGate(machine, socket, channel);
  }

  /** Serves a connection to that daemon's port, and returns when it is time to hang up. */
  static void serve(Machine machine, SocketChannel socket, Daemon atPort) {
    try {
      new ClientConnection(machine, socket).run(atPort);
    } catch (Crash crash) {
      machine.history.addCrash(String.valueOf(crash.getMessage()));
      machine.restart(); // as the master would
    } catch (CodException | CancellationException | IOException | ExecutionException e) {
      LOG.debug(() -> "hanging up: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Daemon atPort) throws IOException, InterruptedException, ExecutionException {
    if (!gate.passes(Phase.CONNECT, "")) {
      socket.setOption(StandardSocketOptions.SO_LINGER, 0);
      return;
    }
    Daemon daemon = atPort;
    long code = channel.getInt();
    if (machine.daemons.hasSharedPort() && code == Command.SHARED_PORT_CONNECT.code()) {
      daemon = readPreamble();
      code = channel.getInt();
    }
    if (code != Command.DC_AUTHENTICATE.code()) {
      throw new CancellationException("command " + code + " came with no handshake");
    }
    ClassAd hello = channel.getAd();
    channel.finishMessage();

    // A client may come only to make a session, or to ask whether it could send some command.
    Command outer = command(hello, "Command");
    boolean asksOnly = outer == Command.DC_AUTHENTICATE || outer == Command.DC_SEC_QUERY;
    Command command = asksOnly ? command(hello, "AuthCommand") : outer;
    if (!daemon.role().commands.contains(command)) {
      throw new CancellationException("the " + daemon.role() + " has no command " + command);
    }
    boolean authorized = gate.passes(Phase.HANDSHAKE, outer.name());
    Session session =
        machine
            .handshake(daemon)
            .answer(channel, hello, authorized)
            .orElseThrow(() -> new CancellationException("the handshake failed"));
    channel.limitMessages(StubLimits.REQUEST_BYTES);
    new Commands(machine, daemon, session, channel, gate).serve(outer);
  }

  private Daemon readPreamble() {
    String socketName = channel.getString();
    channel.finishMessage();
    channel.restartDigests();
    return machine
        .daemons
        .named(socketName)
        .orElseThrow(() -> new CancellationException("no daemon has that sock="));
  }

  private static Command command(ClassAd hello, String attribute) {
    long code = hello.integer(attribute).orElse(-1);
    return Command.of(code).orElseThrow(() -> new CancellationException("no command " + code));
  }
}
