package org.condorcod.stub;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.condorcod.Job;
import org.condorcod.id.DaemonAddress;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;

/**
 * A startd under the conformance suite, real or not. It has two slots, a shared port, the keyword
 * NAP, and the COD users coduser and coduser2.
 *
 * @param folder where its jobs may write
 * @param losesJobs whether it has the fault of every startd since 8.9.12
 * @param crashed whether it has died of a keyword on an idle claim
 */
record Subject(
    DaemonAddress address,
    UnaryOperator<String> tokenOf,
    Path folder,
    Condor version,
    boolean losesJobs,
    BooleanSupplier crashed,
    Runnable stop) {
  private static final String LAST_WORDS = "Trying to activate a COD claim that has a keyword";

  static Subject of(Pool pool) {
    return new Subject(
        DaemonAddress.parse(pool.startd()),
        user -> read(pool.token(user)),
        pool.newFolder(),
        pool.version(),
        true,
        () -> read(pool.dir().resolve("log/StartLog")).contains(LAST_WORDS),
        pool::close);
  }

  static Subject stub(Path folder, Condor version, boolean losesJobs) {
    StubStartd stub =
        StubStartd.builder()
            .version(version.major() + ".0.0")
            .sharedPort()
            .validCodUsers("coduser", "coduser2")
            .keyword("NAP", Job.command("/bin/sleep", "600").build())
            .start();
    if (losesJobs) {
      stub.inject(Defect.LOSES_JOBS);
    }
    return new Subject(
        stub.address(),
        stub::issueToken,
        folder,
        version,
        losesJobs,
        () -> stub.crashes().contains(LAST_WORDS),
        stub::close);
  }

  RawClient client(String user) {
    return new RawClient(address, tokenOf.apply(user));
  }

  static String read(Path file) {
    try {
      return Files.exists(file) ? Files.readString(file) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
