package org.condorcod.cli.gateway;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.proto.cod.v1.RunRequest;
import org.condorcod.proto.cod.v1.Signal;

/**
 * The messages of a Run call, for a thread that reads them one at a time. gRPC is asked for the
 * next only when one has been taken, so a fast caller fills no memory.
 */
final class RunRequests implements StreamObserver<RunRequest> {
  private final ServerCallStreamObserver<?> call;

  /** An empty element is the end of the stream. */
  private final BlockingQueue<Optional<RunRequest>> queue = new LinkedBlockingQueue<>();

  private final Consumer<Signal> signals;

  // gRPC calls the observer's methods one at a time.
  private boolean started;
  private boolean wantsInput;

  /** Signals that follow {@code start} go to the receiver as they come, on gRPC's thread. */
  RunRequests(ServerCallStreamObserver<?> call, Consumer<Signal> signals) {
    this.signals = signals;
    this.call = call;
    call.disableAutoRequest();
    call.request(1);
  }

  @Override
  public void onNext(RunRequest message) {
    if (!started) {
      started = message.hasStart();
      wantsInput = message.getStart().getStdin();
    } else if (message.hasSignal() || message.hasEndOfStdin() || !wantsInput) {
      actOn(message);
      return;
    }
    queue.add(Optional.of(message));
  }

  /** No reader takes these. Input that the job cannot get is dropped, or it would block signals. */
  private void actOn(RunRequest message) {
    if (message.hasSignal()) {
      signals.accept(message.getSignal());
    } else if (message.getEndOfStdin()) {
      wantsInput = false;
      onCompleted();
    }
    call.request(1);
  }

  @Override
  public void onCompleted() {
    queue.add(Optional.empty());
  }

  @Override
  public void onError(Throwable cancelled) {
    // The serving thread is interrupted. The job must not take this for the end of its input.
  }

  /** The next message, or nothing at the end of the stream. */
  Optional<RunRequest> next(Duration timeout) {
    try {
      Optional<RunRequest> next = queue.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (next == null) {
        throw new CodException(Reason.TIMEOUT, RpcCall.INCOMPLETE_REQUEST);
      }
      return taken(next);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CodException(Reason.CANCELLED, "The call was cancelled.");
    }
  }

  private Optional<RunRequest> taken(Optional<RunRequest> message) {
    if (message.isPresent()) {
      call.request(1);
    } else {
      queue.add(message); // for the next reader
    }
    return message;
  }

  /** The bytes of the remaining messages, which must all be {@code stdin}. */
  InputStream stdin() {
    return new InputStream() {
      private InputStream chunk = InputStream.nullInputStream();

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        while (length > 0 && chunk.available() == 0) {
          Optional<RunRequest> next = take();
          if (next.isEmpty()) {
            return -1;
          } else if (!next.get().hasStdin()) {
            throw new IOException("only stdin and signals may follow start");
          }
          chunk = next.get().getStdin().newInput();
        }
        return chunk.read(bytes, offset, length);
      }

      @Override
      public int available() throws IOException {
        return chunk.available();
      }
    };
  }

  private Optional<RunRequest> take() throws InterruptedIOException {
    try {
      return taken(queue.take());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
