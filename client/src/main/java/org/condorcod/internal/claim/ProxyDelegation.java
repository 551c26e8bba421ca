package org.condorcod.internal.claim;

import java.nio.file.Path;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.startd.ClaimLocator;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;
import org.condorcod.internal.wire.Command;

/** Asks a startd whether it wants an X.509 proxy. It did only to run jobs under glexec. */
public final class ProxyDelegation {
  private static final String ADVICE =
      "\nOnly startds before 9.0 with GLEXEC_STARTER took a proxy. Put the file where the job can"
          + " read it, and name it in the job's X509_USER_PROXY.";

  private ProxyDelegation() {}

  public static void offer(ClaimLocator locator, Path proxy, Deadline deadline) {
    TextFile.read(proxy, Limits.CREDENTIAL_BYTES);
    StartdClient startd = locator.startd(deadline);
    boolean wanted;
    try (Connection connection =
        startd
            .connector()
            .send(
                startd.address(),
                Command.DELEGATE_GSI_CRED_STARTD,
                startd.session(),
                deadline,
                (channel, peer) -> {})) {
      wanted = connection.channel().getInt() != 0;
    } catch (CodException e) {
      throw startd.here(e.reason() == Reason.NOT_AUTHORIZED ? e.withNote(ADVICE.strip()) : e);
    }
    throw startd.failure(
        Reason.UNSUPPORTED,
        (wanted
                ? "The startd would take a proxy, but this client cannot delegate one."
                : "The startd declined the proxy.")
            + ADVICE);
  }
}
