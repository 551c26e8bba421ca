package org.condorcod.internal.helper;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelExec;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Proxy;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SocketFactory;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Blocking;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.starter.StarterClient;
import org.jspecify.annotations.Nullable;

/** One of our scripts, running under a job's sshd, that answers each request with a line. */
public final class SshSession implements AutoCloseable {
  private static final String HOST = "job";
  private static final int LINE_CHARS = 200;
  private static final int MOST_LINES = 100;

  /** Stands for the end of the script's output, since each real line ends with a line feed. */
  private static final String END = "";

  private final SshdStreams sshd;
  private final Duration timeout;
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
  private volatile Deadline silence;
  private volatile BooleanSupplier connected = () -> false;
  private volatile OutputStream requests = OutputStream.nullOutputStream();

  private SshSession(SshdStreams sshd, Duration timeout) {
    this.sshd = sshd;
    this.timeout = timeout;
    this.silence = Deadline.after(timeout);
  }

  /**
   * Logs in, starts the script, and waits for its greeting. It is {@code UNSUPPORTED} if the script
   * ends without one.
   *
   * @param timeout for each silence of the sshd
   */
  public static SshSession open(
      SshdStreams sshd, Script script, String greeting, Duration timeout) {
    var session = new SshSession(sshd, timeout);
    session.unlessSilent(
        () -> {
          session.start(script);
          return session.awaitGreeting(greeting);
        });
    return session;
  }

  /** Sends the header and the bytes from that offset on, and returns the answer. */
  public String ask(byte[] header, byte[] bytes, int offset) {
    return unlessSilent(
        () -> {
          try {
            requests.write(header);
            requests.write(bytes, offset, bytes.length - offset);
            requests.flush();
          } catch (IOException e) {
            if (!connected.getAsBoolean()) {
              throw e;
            }
            // The script has ended, and its last line says how far it came.
          }
          String answer = lines.take();
          if (answer.equals(END)) {
            throw new IOException("it was closed");
          }
          return answer;
        });
  }

  /** JSch's thread ends when its socket does, and so does the sshd. */
  @Override
  public void close() {
    sshd.close();
  }

  private void start(Script script) throws JSchException, IOException {
    StarterClient.Sshd started = sshd.started();
    var jsch = new JSch();
    jsch.setKnownHosts(new ByteArrayInputStream((HOST + " " + started.hostKey()).getBytes(UTF_8)));
    jsch.addIdentity(HOST, started.privateKey().getBytes(UTF_8), null, null);
    Session session = jsch.getSession(started.user(), HOST);
    session.setConfig("StrictHostKeyChecking", "yes");
    session.setConfig("PreferredAuthentications", "publickey");
    // The JDK has all of these. JSch would try out each of its others, which takes long.
    session.setConfig(
        "kex", "curve25519-sha256,ecdh-sha2-nistp256,diffie-hellman-group-exchange-sha256");
    for (String check : List.of("CheckKexes", "CheckCiphers", "CheckMacs", "CheckSignatures")) {
      session.setConfig(check, "");
    }
    session.setProxy(new Connection());
    session.setDaemonThread(true);
    session.connect();
    connected = session::isConnected;
    var channel = (ChannelExec) session.openChannel("exec");
    channel.setCommand(script.asShellCommand());
    channel.setOutputStream(new Lines());
    channel.setErrStream(OutputStream.nullOutputStream());
    requests = channel.getOutputStream();
    channel.connect();
  }

  /** The account's shell may print something first. */
  private String awaitGreeting(String greeting) throws IOException, InterruptedException {
    for (String line = lines.take(); !line.equals(END); line = lines.take()) {
      if (line.endsWith(greeting + "\n")) {
        return line;
      }
    }
    if (!connected.getAsBoolean()) {
      throw new IOException("it was closed");
    }
    throw new CodException(
        Reason.UNSUPPORTED,
        "The job's sshd does not run our command: the account may have no login shell, or the job"
            + " may be in a container.");
  }

  /** A write to a socket has no timeout, so the work runs on a thread of its own. */
  private String unlessSilent(Callable<String> work) {
    silence = Deadline.after(timeout);
    boolean done = false;
    try {
      String result =
          Blocking.call(
              Deadline.never(),
              "",
              this::checkSilence,
              () -> {
                try {
                  return work.call();
                } catch (JSchException e) {
                  throw new IOException(e.getMessage(), e);
                }
              });
      done = true;
      return result;
    } catch (IOException e) {
      throw new CodException(
          Reason.CONNECTION_LOST, "The SSH session to the job broke: " + e.getMessage() + ".", e);
    } finally {
      if (!done) {
        close();
      }
    }
  }

  private void checkSilence() {
    if (silence.expired()) {
      throw new CodException(
          Reason.TIMEOUT, "The job's sshd was silent for " + timeout.toSeconds() + " seconds.");
    }
  }

  /** The starter's socket, for JSch. An sshd that takes bytes sends some too, to ask for more. */
  private final class Connection implements Proxy {
    @Override
    public void connect(SocketFactory factory, String host, int port, int millis) {}

    @Override
    public InputStream getInputStream() {
      return new ProxyInputStream(new BufferedInputStream(sshd.input())) {
        @Override
        protected void afterRead(int count) {
          silence = Deadline.after(timeout);
        }
      };
    }

    @Override
    public OutputStream getOutputStream() {
      return sshd.output();
    }

    @Override
    public @Nullable Socket getSocket() {
      return null;
    }

    @Override
    public void close() {
      sshd.close();
    }
  }

  /** Takes the script's output. Of too many lines it keeps the last. */
  private final class Lines extends OutputStream {
    private final StringBuilder line = new StringBuilder();

    @Override
    public void write(int next) {
      line.append((char) (next & 0xFF));
      if (next == '\n') {
        lines.add(line.toString());
        line.setLength(0);
      }
      if (line.length() > LINE_CHARS) {
        line.deleteCharAt(0);
      } else if (lines.size() > MOST_LINES) {
        lines.poll();
      }
    }

    @Override
    public void close() {
      lines.add(END);
    }
  }
}
