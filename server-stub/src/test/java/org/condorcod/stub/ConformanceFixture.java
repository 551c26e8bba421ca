package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.condorcod.stub.RawClient.assertRefused;
import static org.condorcod.stub.RawClient.reply;
import static org.condorcod.stub.RawClient.succeeded;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.dispatch.Connection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The startd, the client and the job of one conformance test, and the steps that tests share. */
abstract class ConformanceFixture {
  final Sleeper sleeper = new Sleeper();
  final List<String> claimed = new ArrayList<>();
  Subject startd;
  RawClient cod;

  private final List<RawClient> clients = new ArrayList<>();

  /** The startd to test. */
  abstract Subject subject(Subject.Setup setup);

  @BeforeEach
  void connect() {
    use(Subject.Setup.USUAL);
  }

  /** Changes to a startd with that setup. */
  void use(Subject.Setup setup) {
    leaveNoClaim();
    startd = subject(setup);
    cod = clientOf(startd.address(), "coduser");
  }

  /** A client of a daemon on the startd's machine. It is closed after the test. */
  RawClient clientOf(DaemonAddress daemon, String user) {
    RawClient client = new RawClient(daemon, startd.tokenOf().apply(user));
    clients.add(client);
    return client;
  }

  @AfterEach
  void leaveNoClaim() {
    if (cod == null) {
      return; // No startd was started.
    }
    sleeper.kill();
    claimed.forEach(id -> cod.send("RELEASE", id));
    claimed.clear();
    clients.forEach(RawClient::close);
    clients.clear();
    cod = null;
    startd.stop().run();
  }

  String claim(String... lines) {
    String id = cod.claim(lines);
    claimed.add(id);
    return id;
  }

  String running() {
    return running(sleeper.job());
  }

  String stubborn() {
    return running(sleeper.script("trap '' TERM; exec nap"));
  }

  String running(Job job) {
    String id = claim();
    succeeded(cod.activate(id, job.ad()));
    sleeper.awaitAsleep(1);
    return id;
  }

  void startKeywordJob(RawClient client, String id, String... lines) {
    ClassAd.Builder job = ClassAd.ofLines(List.of(lines)).toBuilder();
    job.set("JobKeyword", "NAP").set("HasJobAd", true).set("Arguments", sleeper.seconds());
    succeeded(client.activate(id, job.build()));
    sleeper.awaitAsleep(1);
  }

  /** Returns the job's user log. */
  String runToEnd(Job job) {
    String id = claim();
    Path log = startd.folder().resolve("log" + claimed.size());
    succeeded(cod.activate(id, job.toBuilder().userLog(log.toString()).build().ad()));
    cod.awaitState(id, "Idle");
    return Subject.read(log);
  }

  void assertUnanswered(Connection pending, String id) {
    assertThat(pending.channel().awaitInput(Duration.ofMillis(300))).isFalse();
    cod.awaitState(id, startd.losesJobs() ? "Running" : "Vacating");
    assertThat(sleeper.processes()).hasSize(1);
  }

  void assertWrongState(String verb, String id, String words) {
    assertRefused(cod.send(verb, id), "InvalidState", words);
  }

  static void assertLastState(ClassAd reply, String state) {
    assertThat(succeeded(reply).string("LastClaimState")).contains(state);
  }
}
