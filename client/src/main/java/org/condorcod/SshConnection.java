package org.condorcod;

import java.io.InputStream;
import java.io.OutputStream;
import org.condorcod.internal.helper.SshdStreams;

/**
 * A connection to an sshd that runs inside a job, for an SSH client to speak through. The keys are
 * made for this one connection, and closing it ends that sshd.
 */
public final class SshConnection implements AutoCloseable {
  private final SshdStreams sshd;

  SshConnection(SshdStreams sshd) {
    this.sshd = sshd;
  }

  /** The account to log in as. */
  public String user() {
    return sshd.started().user();
  }

  /** The sshd's public key, as in a {@code .pub} file. Accept no other. */
  public String hostKey() {
    return sshd.started().hostKey();
  }

  /** The private key to log in with, as the text of an OpenSSH key file. Keep it secret. */
  public String privateKey() {
    return sshd.started().privateKey();
  }

  /** What the sshd sends. Reads have no timeout; one thread may read while another writes. */
  public InputStream input() {
    return sshd.input();
  }

  /** What goes to the sshd. */
  public OutputStream output() {
    return sshd.output();
  }

  @Override
  public void close() {
    sshd.close();
  }

  @Override
  public String toString() {
    return "SshConnection[" + user() + "]";
  }
}
