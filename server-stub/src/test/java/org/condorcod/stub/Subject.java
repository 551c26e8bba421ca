package org.condorcod.stub;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.condorcod.Job;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;

/**
 * A startd under the conformance suite, real or not. It has two slots, the keyword NAP, and the COD
 * users coduser and coduser2.
 *
 * @param domain the domain of its users
 * @param folder where its jobs may write
 * @param losesJobs whether it has the fault of every startd since 8.9.12
 * @param crashed whether it has died of a keyword on an idle claim
 */
record Subject(
    DaemonAddress address,
    String domain,
    UnaryOperator<String> tokenOf,
    Path folder,
    Condor version,
    boolean losesJobs,
    BooleanSupplier crashed,
    Runnable stop) {
  private static final String CRASH = "Trying to activate a COD claim that has a keyword";

  /** How the startd is set up. */
  enum Setup {
    /** With a shared port and AES. */
    USUAL,
    /** As usual, and the test may crash it. */
    EXPENDABLE,
    /** No shared port; BLOWFISH on 23, and 3DES on 25. */
    OWN_PORTS_AND_OLD_CIPHER,
    ROOT_WITHOUT_PEEK_OR_SSHD
  }

  static Subject real(Condor version, Setup setup) {
    return of(
        switch (setup) {
          case USUAL -> Pool.shared(version);
          case EXPENDABLE -> Pool.start(version);
          case OWN_PORTS_AND_OLD_CIPHER ->
              Pool.start(version, "no-shared-port", version == Condor.V23 ? "blowfish" : "3des");
          case ROOT_WITHOUT_PEEK_OR_SSHD ->
              Pool.shared(
                  version, "as-root", "ENABLE_PEEK_JOB = false\nSSH_TO_JOB_SSHD = /no/sshd");
        });
  }

  static Subject of(Pool pool) {
    return new Subject(
        DaemonAddress.parse(pool.startd()),
        "pool.test",
        user -> read(pool.token(user)),
        pool.newFolder(),
        pool.version(),
        true,
        () -> read(pool.dir().resolve("log/StartLog")).contains(CRASH),
        pool::close);
  }

  static Subject stub(Path folder, Condor version, boolean losesJobs, Setup setup) {
    StubStartd.Builder builder =
        StubStartd.builder()
            .version(version == Condor.V23 ? "23.9.6" : "25.14.1")
            .validCodUsers("coduser", "coduser2")
            .keyword("NAP", Job.command("/bin/sleep", "600").build());
    if (setup == Setup.OWN_PORTS_AND_OLD_CIPHER) {
      builder.negotiate(new Crypto(version == Condor.V23 ? "BLOWFISH" : "3DES", true, true));
    } else {
      builder.sharedPort();
    }
    if (setup == Setup.ROOT_WITHOUT_PEEK_OR_SSHD) {
      builder.localAccounts("coduser", "coduser2");
      builder.setting("ENABLE_PEEK_JOB", "false").setting("SSH_TO_JOB_SSHD", "/no/sshd");
    }
    return of(builder.start(), folder, version, losesJobs);
  }

  static Subject of(StubStartd stub, Path folder, Condor version, boolean losesJobs) {
    if (losesJobs) {
      stub.inject(Defect.LOSES_JOBS);
    }
    return new Subject(
        stub.address(),
        "stub.test",
        stub::issueToken,
        folder,
        version,
        losesJobs,
        () -> stub.crashes().contains(CRASH),
        stub::close);
  }

  RawClient client(String user) {
    return new RawClient(address, tokenOf.apply(user));
  }

  /** The starter's address, from the last event that names it in this user log. */
  static DaemonAddress starterIn(Path userLog) {
    Await.until("the execute event", () -> read(userLog).contains("..."));
    return DaemonAddress.parse(read(userLog).replaceAll("(?s).*(<.*>).*", "$1"));
  }

  static String read(Path file) {
    try {
      return Files.exists(file) ? Files.readString(file) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
