package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.condorcod.cli.internal.io.Output;
import org.condorcod.cli.internal.io.ProcessEnvironment;
import org.condorcod.cli.internal.io.Signals;

/**
 * Runs the commands that come on standard input, each on a thread of its own, so that a call of the
 * Python module starts no JVM. When the input ends, those that still run are stopped as by TERM.
 * docs/architecture.md has the frames.
 */
final class PipedCalls {
  static final String OPTION = "--calls-on-stdin";
  private static final String GREETING = "\ncondor_cod takes calls\n";
  private static final int HEADER_BYTES = 13;

  /** A channel, so that an interrupt ends a read. */
  private final FileChannel in = new FileInputStream(FileDescriptor.in).getChannel();

  /** Not a channel, which the interrupt of one command would close for all. */
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);

  private final Map<Integer, CompletableFuture<Signals>> running = new ConcurrentHashMap<>();

  /** Returns the exit status. */
  int serve() {
    try {
      out.write(GREETING.getBytes(UTF_8));
      while (true) {
        ByteBuffer header = ByteBuffer.wrap(read(HEADER_BYTES));
        int call = header.getInt();
        byte kind = header.get();
        byte[] first = read(header.getInt());
        byte[] second = read(header.getInt());
        if (kind == 'S') {
          start(call, first, second);
        } else {
          var unused = stop(call);
        }
      }
    } catch (IOException callerHasGone) {
      Thread.interrupted();
      List.copyOf(running.keySet()).stream()
          .map(this::stop)
          .toList()
          .forEach(CompletableFuture::join);
      return 0;
    }
  }

  private byte[] read(int count) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(count);
    while (bytes.hasRemaining()) {
      if (in.read(bytes) < 0) {
        throw new EOFException();
      }
    }
    return bytes.array();
  }

  private void start(int call, byte[] words, byte[] input) {
    List<String> args = List.of(new String(words, UTF_8).split("\0", -1));
    var shell =
        new ProcessEnvironment(
            ProcessEnvironment.NAME,
            System.getenv(),
            Path.of(""),
            new ByteArrayInputStream(input),
            new Output(new Frames(call, 'o', 0), Output.STDOUT),
            new Output(new Frames(call, 'e', 0), Output.STDERR),
            Optional.of(
                (line, descriptor) ->
                    new Frames(call, descriptor == Output.STDOUT ? '1' : '2', line)));
    var started = new CompletableFuture<Signals>();
    running.put(call, started);
    Runnable command =
        () -> {
          Signals signals = Signals.none();
          started.complete(signals);
          int status = 1;
          try {
            status = new Dispatcher(shell, signals).run(args);
          } finally {
            sayEnded(call, status);
            signals.finish(status);
            running.remove(call);
          }
        };
    new Thread(command, "condor_cod-call").start();
  }

  private void sayEnded(int call, int status) {
    try {
      new Frames(call, 'x', status).write(new byte[0]);
    } catch (IOException ignored) {
      // The caller has gone, and the end of the input will show that.
    }
  }

  private CompletableFuture<Void> stop(int call) {
    CompletableFuture<Signals> started = running.get(call);
    return started == null
        ? CompletableFuture.completedFuture(null)
        : started.thenAcceptAsync(
            Signals::run, work -> new Thread(work, "condor_cod-signal").start());
  }

  /** Sends each write as a frame. */
  private final class Frames extends OutputStream {
    private final int call;
    private final char kind;
    private final int number;

    Frames(int call, char kind, int number) {
      this.call = call;
      this.kind = kind;
      this.number = number;
    }

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one});
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
      ByteBuffer frame =
          ByteBuffer.allocate(HEADER_BYTES + count)
              .putInt(call)
              .put((byte) kind)
              .putInt(number)
              .putInt(count)
              .put(bytes, offset, count);
      synchronized (out) {
        out.write(frame.array());
      }
    }
  }
}
