package org.condorcod.stub;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;
import org.condorcod.stub.Fault.Phase;
import org.condorcod.stub.internal.job.Starter;
import org.condorcod.stub.internal.peek.FileSender;
import org.condorcod.stub.internal.peek.Peek;
import org.condorcod.stub.internal.peek.StarterRefusal;
import org.condorcod.stub.internal.security.Session;
import org.condorcod.stub.internal.startd.Settings;

/** Reads and answers the one command of a connection whose handshake is done. */
record Commands(Machine machine, Daemon daemon, Session session, Channel channel, FaultGate gate) {
  private static final ClassAd NO_AD = ClassAd.builder().build();
  private static final String REFUSED = "The stub was told to refuse this request";
  private static final long POLL_MILLIS = 50;
  private static final byte NULL_STRING = (byte) 0xAD;

  void serve(Command command) throws IOException, InterruptedException, ExecutionException {
    switch (command) {
      case CA_AUTH_CMD -> claimCommand();
      case QUERY_STARTD_ADS -> query();
      case DC_CONFIG_VAL -> configValue();
      case STARTER_PEEK, START_SSHD -> starterCommand(command);
      case DELEGATE_GSI_CRED_STARTD -> declineProxy();
      case DC_SEC_QUERY -> send(ClassAd.builder().set("AuthorizationSucceeded", true).build());
      default -> {}
    }
  }

  private void claimCommand() throws InterruptedException, ExecutionException {
    ClassAd request = readAd();
    String name = request.string("Command").orElse(Command.CA_AUTH_CMD.name());
    if (receive(name, request)) {
      ClassAd reply = await(machine.startd.command(request, session.user()), request);
      if (gate.passes(Phase.REPLY, name)) {
        send(reply);
        return;
      }
    }
    send(machine.startd.failure(REFUSED));
  }

  /** Waits for the reply, perhaps until a job ends. Tells the startd if the client hangs up. */
  private ClassAd await(CompletableFuture<ClassAd> reply, ClassAd request)
      throws InterruptedException, ExecutionException {
    channel.deadline(Deadline.never());
    while (true) {
      try {
        return reply.get(POLL_MILLIS, MILLISECONDS);
      } catch (TimeoutException e) {
        if (channel.awaitInput(Duration.ofMillis(1))) {
          machine.startd.abandon(request.string("ClaimId").orElse(""), reply);
        }
      }
    }
  }

  private void query() throws InterruptedException {
    ClassAd query = readAd();
    String name = Command.QUERY_STARTD_ADS.name();
    if (!receive(name, query)) {
      return;
    }
    List<ClassAd> ads = machine.startd.query(query, daemon.role() == Role.COLLECTOR);
    if (gate.passes(Phase.REPLY, name)) {
      for (ClassAd ad : ads) {
        channel.deadline(Deadline.after(machine.timeout));
        channel.putInt(1);
        channel.putAd(ad);
      }
      channel.putInt(0);
      channel.endMessage();
    }
  }

  private void configValue() throws IOException, InterruptedException {
    String setting = channel.getString();
    channel.finishMessage();
    String name = Command.DC_CONFIG_VAL.name();
    if (!receive(name, ClassAd.builder().set("Name", setting).build())) {
      return;
    }
    Optional<String> value =
        setting.equalsIgnoreCase("PID")
            ? Optional.of(Long.toString(pid()))
            : machine.settings.configuration().get(setting);
    if (!gate.passes(Phase.REPLY, name)) {
      return;
    }
    if (value.isPresent()) {
      channel.putString(value.get());
      channel.putString(setting.toUpperCase(Locale.ROOT) + " = " + value.get());
      channel.putString("<Stub>"); // the file that defines it
      putNullString(); // its default
      channel.putString("0"); // how often the daemon has used it
    } else {
      putNullString();
    }
    channel.endMessage();
  }

  private long pid() throws IOException {
    Starter starter = daemon.starter();
    return starter == null ? machine.startd.pid() : starter.handle().pid();
  }

  private void putNullString() {
    if (session.protection().encrypted()) {
      channel.putInt(1);
    }
    channel.putBytes(new byte[] {NULL_STRING});
  }

  private void starterCommand(Command command) throws IOException, InterruptedException {
    Starter starter = Objects.requireNonNull(daemon.starter());
    String user = session.user() + "@" + Settings.DOMAIN;
    if (!starter.jobAd().string("User").orElse("").equals(user)) {
      throw new CancellationException(user + " is not the User of the job");
    }
    ClassAd request = readAd();
    try {
      if (!receive(command.name(), request) || !gate.passes(Phase.REPLY, command.name())) {
        throw StarterRefusal.lasting(REFUSED);
      }
      if (command == Command.START_SSHD) {
        refuseUnlessServed(starter, "ENABLE_SSH_TO_JOB");
        String sshd =
            machine.settings.configuration().get("SSH_TO_JOB_SSHD").orElse("/usr/sbin/sshd");
        throw StarterRefusal.lasting(
            "Failed, because sshd not correctly configured (SSH_TO_JOB_SSHD=%s): No such file or directory."
                .formatted(sshd));
      }
      refuseUnlessServed(starter, "ENABLE_PEEK_JOB");
      Peek peek = Peek.of(request, starter.jobAd(), starter.scratch(), machine.settings.version());
      send(peek.reply());
      new FileSender(channel, session.protection().cipher(), machine.timeout).send(peek.parts());
    } catch (StarterRefusal refusal) {
      send(refusal.reply());
    }
  }

  private void refuseUnlessServed(Starter starter, String setting) throws StarterRefusal {
    if (!machine.settings.configuration().isTrue(setting, true)) {
      throw StarterRefusal.lasting("Rejecting request, because " + setting + "=false");
    }
    if (starter.isFinished()) {
      throw StarterRefusal.lasting("Rejecting request, because the job is finished.");
    }
  }

  private void declineProxy() throws InterruptedException {
    String name = Command.DELEGATE_GSI_CRED_STARTD.name();
    if (receive(name, NO_AD) && gate.passes(Phase.REPLY, name)) {
      channel.putInt(0); // NOT_OK
      channel.endMessage();
    }
  }

  /** Records a request, and tells whether to carry it out. */
  private boolean receive(String command, ClassAd ad) throws InterruptedException {
    machine.history.add(
        new RecordedRequest(
            machine.clock.instant(),
            command,
            session.user(),
            session.method(),
            session.resumed(),
            Crypto.of(session.protection()),
            ad));
    return gate.passes(Phase.REQUEST, command);
  }

  private ClassAd readAd() {
    ClassAd ad = channel.getAd();
    channel.finishMessage();
    return ad;
  }

  private void send(ClassAd reply) {
    channel.putAd(reply);
    channel.endMessage();
  }
}
