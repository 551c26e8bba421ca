package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.condorcod.ClaimState;
import org.condorcod.Job;
import org.condorcod.classad.Expr;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.id.ClaimId;
import org.condorcod.stub.RecordedRequest;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Exit;

/** Brings a stub into the state in which a call was recorded, and makes the same call of it. */
final class Reenactment implements AutoCloseable {
  private static final Pattern ID = Pattern.compile("<[^<>]*>#\\d+#\\d+#(\\p{XDigit}+|\\.\\.\\.)");

  final StubStartd stub;
  private final RecordedCall call;
  private final Path folder;
  private final TestCli cli;
  private final List<AutoCloseable> leftOpen = new ArrayList<>();
  private ClaimId id;
  private ProcessHandle heldStarter;
  private int deadPort;

  Reenactment(RecordedCall call, Path folder) throws IOException {
    this.call = call;
    this.folder = folder;
    stub = stub(call);
    cli = new TestCli(folder).on(stub);
    call.json()
        .at("/setup/files")
        .forEachEntry((name, text) -> TestCli.write(folder.resolve(name), local(text.asText())));
    if (call.setup("note").contains("nothing listens")) {
      var bound = new Socket();
      leftOpen.add(bound);
      bound.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      deadPort = bound.getLocalPort();
    } else if (call.setup("note").contains("never answers")) {
      var mute = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
      leftOpen.add(mute);
      deadPort = mute.getLocalPort();
    }
    if (!call.setup("claim").isEmpty() || call.setup("pool").equals("shared")) {
      prepareClaim();
    }
  }

  private static StubStartd stub(RecordedCall call) {
    StubStartd.Builder stub =
        StubStartd.builder()
            .keyword("NAP", Job.command("/bin/sleep", "600").directory("/").build())
            .keyword("QUICK", Job.command("/bin/true").directory("/").build())
            .keyword(
                "STUBBORN",
                Job.command("/bin/sh", "-c", "trap '' TERM; sleep 600").directory("/").build())
            .validCodUsers(System.getProperty("user.name"), "coduser2");
    if (call.setup("user").equals("coduser")) {
      stub.version("8.8.3"); // Other users need a token, which 8.8 does not know.
    }
    if (call.setup("pool").equals("shared")) {
      stub.sharedPort();
    } else if (call.setup("pool").endsWith("fqdn")) {
      stub.attribute("Machine", Expr.of("node.pool.test"));
    }
    return stub.start();
  }

  private void prepareClaim() {
    String lease = call.setup("lease").isEmpty() ? "-1" : call.setup("lease") + "m";
    id = ClaimId.parse(cli.run("request", "--quiet", "-lease", lease).outOrFail());
    cli.env(IdOptions.VARIABLE, id.reveal());
    if (!call.setup("job").isEmpty()) {
      cli.run("activate", "-keyword", call.setup("job")).outOrFail();
      Await.until(
          "the job sleeps",
          () ->
              jobProcesses().stream()
                  .anyMatch(p -> p.info().command().orElse("").endsWith("sleep")));
    }
    if (call.setup("note").contains("SIGSTOP")) {
      heldStarter = jobProcesses().get(0).parent().orElseThrow();
      signal("STOP", heldStarter);
    }
    switch (call.setup("claim")) {
      case "Suspended" -> cli.run("suspend").outOrFail();
      case "Deactivated" -> cli.run("deactivate").outOrFail();
      case "Released" -> cli.run("release").outOrFail();
      case "Vacating" -> leavePending(ClaimState.VACATING, "deactivate", "--grace", "1h");
      case "Killing" -> leavePending(ClaimState.KILLING, "deactivate", "-fast");
      default -> {}
    }
    // The recording's seconds are minutes here, so that a slow machine cannot outlast a lease.
    stub.advance(Duration.ofMinutes(call.json().at("/setup/seconds_waited").asInt()));
    if (call.name().startsWith("lease-expired")) {
      Await.until("the lease has ended", () -> stub.claims().isEmpty());
    }
    cli.env(IdOptions.VARIABLE, "");
  }

  private void leavePending(ClaimState state, String... args) {
    TestCli.Running pending = cli.start(args);
    leftOpen.add(pending::exit);
    Await.until(
        "the claim is " + state,
        () -> {
          assertThat(pending.status()).as(() -> pending.exit().toString()).isNotDone();
          return stub.claims().get(0).state() == state;
        });
  }

  List<ProcessHandle> jobProcesses() {
    return stub.claims().stream().flatMap(claim -> claim.processes().stream()).toList();
  }

  Exit replay() {
    List<String> args = new ArrayList<>(call.argv().stream().skip(1).map(this::local).toList());
    if (!call.setup("user").equals("coduser")) {
      String token = stub.issueToken(call.setup("user"));
      args.addAll(List.of("--token", TestCli.write(folder.resolve("token"), token).toString()));
    }
    if (call.setup("job").equals("STUBBORN")) {
      args.addAll(List.of("--grace", "1"));
    }
    int before = stub.requests().size();
    TestCli.Running running =
        cli.named(call.argv().get(0))
            .stdin(local(call.text("stdin")))
            .start(args.toArray(String[]::new));
    if (call.setup("note").contains("let go")) {
      String command = "CA_" + args.get(0).toUpperCase(Locale.ROOT) + "_CLAIM";
      Await.until(
          command + " has come",
          () ->
              stub.requests().stream()
                  .skip(before)
                  .map(RecordedRequest::command)
                  .anyMatch(command::equals));
      letGo();
    }
    return running.exit();
  }

  /** Recorded text, with this stub's ids, addresses and user. */
  String local(String recorded) {
    String port = stub.collector().substring(stub.collector().indexOf(':') + 1);
    String text = recorded.replaceAll("\\bcoduser\\b", stub.user());
    if (deadPort != 0) {
      return text.replaceAll("127\\.0\\.0\\.1:\\d+", "127.0.0.1:" + deadPort);
    }
    text =
        text.replaceAll("127\\.0\\.0\\.1:\\d+", "127.0.0.1:" + port)
            .replaceAll("<[^<>]*\\?[^<>]*>", Matcher.quoteReplacement(stub.address().toString()));
    return id == null
        ? text
        : ID.matcher(text).replaceAll(found -> Matcher.quoteReplacement(like(found.group())));
  }

  /** Our claim's id, changed as the recorded one had been. */
  private String like(String recorded) {
    String whole = id.reveal();
    if (recorded.endsWith("#" + "0".repeat(40))) {
      return whole.substring(0, whole.lastIndexOf('#') + 1) + "0".repeat(40);
    }
    return recorded.substring(0, recorded.indexOf('>')) + whole.substring(whole.indexOf('>'));
  }

  /** The text with ID for each id, since no two startds make the same. */
  static String withoutIds(String text) {
    return ID.matcher(text).replaceAll("ID");
  }

  private void letGo() {
    if (heldStarter != null && heldStarter.isAlive()) {
      signal("CONT", heldStarter);
    }
  }

  private static void signal(String name, ProcessHandle process) {
    Exit.of(new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + process.pid()));
  }

  @Override
  public void close() {
    letGo();
    stub.close();
    for (AutoCloseable open : leftOpen) {
      try {
        open.close();
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    }
  }
}
