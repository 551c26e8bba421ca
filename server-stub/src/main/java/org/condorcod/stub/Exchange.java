package org.condorcod.stub;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Deadline;
import org.condorcod.stub.Fault.Phase;
import org.condorcod.stub.internal.StubLimits;
import org.condorcod.stub.internal.security.Session;
import org.condorcod.stub.internal.startd.Startd;

/**
 * One connection, from the shared port's preamble to the reply, with a fault possible at each
 * phase.
 */
final class Exchange {
  private static final Log LOG = Log.of(Exchange.class);
  private static final ClassAd NO_AD = ClassAd.builder().build();
  private static final String REFUSED = "The stub was told to refuse this request";
  private static final long LOOK_MILLIS = 50;
  private static final Duration LONGEST_STALL = Duration.ofMinutes(10);

  private final Machine machine;
  private final SocketChannel socket;
  private final Channel channel;

  private Exchange(Machine machine, SocketChannel socket) {
    this.machine = machine;
    this.socket = socket;
    channel = new Channel(socket, Deadline.after(machine.patience));
    channel.limitMessages(StubLimits.HANDSHAKE_BYTES);
  }

  /** Returns when it is time to hang up. */
  static void serve(Machine machine, SocketChannel socket) {
    try {
      new Exchange(machine, socket).run();
    } catch (Startd.Crash crash) {
      machine.journal.addCrash(String.valueOf(crash.getMessage()));
      machine.restart(); // as the master would
    } catch (CodException | CancellationException | IOException | ExecutionException e) {
      LOG.debug(() -> "hanging up: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() throws IOException, InterruptedException, ExecutionException {
    if (!passes(Phase.CONNECT, "")) {
      socket.setOption(StandardSocketOptions.SO_LINGER, 0);
      return;
    }
    long code = channel.getInt();
    Role role = machine.sharedPort ? Role.COLLECTOR : Role.STARTD;
    if (machine.sharedPort && code == Command.SHARED_PORT_CONNECT.code()) {
      role = readPreamble();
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
    if (!role.commands.contains(command)) {
      throw new CancellationException("the " + role + " has no command " + command);
    }
    boolean authorized = passes(Phase.HANDSHAKE, outer.name());
    Session session =
        machine
            .handshake(role)
            .answer(channel, hello, authorized)
            .orElseThrow(() -> new CancellationException("the handshake failed"));
    channel.limitMessages(StubLimits.REQUEST_BYTES);
    switch (outer) {
      case CA_AUTH_CMD -> claimCommand(session);
      case QUERY_STARTD_ADS -> query(session, role);
      case DELEGATE_GSI_CRED_STARTD -> declineProxy(session);
      case DC_SEC_QUERY -> send(ClassAd.builder().set("AuthorizationSucceeded", true).build());
      default -> {}
    }
  }

  private Role readPreamble() {
    String sock = channel.getString();
    channel.finishMessage();
    channel.restartDigests();
    for (Role role : Role.values()) {
      if (role.sock.equals(sock)) {
        return role;
      }
    }
    throw new CancellationException("no daemon has that sock=");
  }

  private void claimCommand(Session session) throws InterruptedException, ExecutionException {
    ClassAd request = channel.getAd();
    channel.finishMessage();
    String name = request.string("Command").orElse(Command.CA_AUTH_CMD.name());
    if (receive(name, session, request)) {
      ClassAd reply = await(machine.startd.command(request, session.user()), request);
      if (passes(Phase.REPLY, name)) {
        send(reply);
        return;
      }
    }
    send(machine.startd.failure(REFUSED));
  }

  /**
   * Waits for the reply, which may be until a job ends, and tells the startd if the client goes.
   */
  private ClassAd await(CompletableFuture<ClassAd> reply, ClassAd request)
      throws InterruptedException, ExecutionException {
    channel.deadline(Deadline.never());
    while (true) {
      try {
        return reply.get(LOOK_MILLIS, MILLISECONDS);
      } catch (TimeoutException e) {
        if (channel.awaitInput(Duration.ofMillis(1))) {
          machine.startd.abandon(request.string("ClaimId").orElse(""), reply);
        }
      }
    }
  }

  private void query(Session session, Role role) throws InterruptedException {
    ClassAd query = channel.getAd();
    channel.finishMessage();
    String name = Command.QUERY_STARTD_ADS.name();
    if (!receive(name, session, query)) {
      return;
    }
    List<ClassAd> ads = machine.startd.query(query, role == Role.COLLECTOR);
    if (passes(Phase.REPLY, name)) {
      for (ClassAd ad : ads) {
        channel.deadline(Deadline.after(machine.patience));
        channel.putInt(1);
        channel.putAd(ad);
      }
      channel.putInt(0);
      channel.endMessage();
    }
  }

  private void declineProxy(Session session) throws InterruptedException {
    String name = Command.DELEGATE_GSI_CRED_STARTD.name();
    if (receive(name, session, NO_AD) && passes(Phase.REPLY, name)) {
      channel.putInt(0); // NOT_OK
      channel.endMessage();
    }
  }

  /** Records a request, and tells whether to carry it out. */
  private boolean receive(String command, Session session, ClassAd ad) throws InterruptedException {
    machine.journal.add(
        new RecordedRequest(
            machine.clock.instant(),
            command,
            session.user(),
            session.method(),
            session.resumed(),
            Crypto.of(session.protection()),
            ad));
    return passes(Phase.REQUEST, command);
  }

  /**
   * Lets a fault strike. Returns false if it is a refusal, and throws if it ends the connection.
   */
  private boolean passes(Phase phase, String command) throws InterruptedException {
    Faults.Strike strike = machine.faults.take(phase, command).orElse(null);
    boolean goesOn =
        strike == null
            || switch (strike.action()) {
              case REFUSE -> true;
              case CLOSE -> false;
              case STALL -> strike.cleared().await(LONGEST_STALL.toMillis(), MILLISECONDS);
              case DROP -> {
                channel.deadline(Deadline.never());
                channel.awaitInput(LONGEST_STALL); // which can only be the client hanging up
                yield false;
              }
              case RESTART -> {
                machine.restart();
                yield false;
              }
            };
    if (!goesOn || !socket.isOpen()) {
      throw new CancellationException("a fault at " + phase);
    }
    channel.deadline(Deadline.after(machine.patience));
    return strike == null || strike.action() != Fault.Action.REFUSE;
  }

  private void send(ClassAd reply) {
    channel.putAd(reply);
    channel.endMessage();
  }

  private static Command command(ClassAd hello, String attribute) {
    long code = hello.integer(attribute).orElse(-1);
    return Command.of(code).orElseThrow(() -> new CancellationException("no command " + code));
  }
}
