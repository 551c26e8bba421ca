package org.condorcod.internal.run;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.condorcod.error.CodException;
import org.condorcod.internal.run.RunProtocol.Packing;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.transfer.Downloads;
import org.jspecify.annotations.Nullable;

/** Passes the downloads' archives to a thread that unpacks them, from their first byte on. */
final class DownloadRelay implements StreamReader.Receiver, AutoCloseable {
  private static final Log LOG = Log.of(DownloadRelay.class);
  private static final byte[] END = {};

  private final List<String> paths;
  private final Downloads downloads;
  private final Executor threads;
  private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();
  private @Nullable CompletableFuture<Void> unpacking;

  DownloadRelay(RunPlan plan, int index, Executor threads) {
    this.paths = plan.program.downloads();
    this.downloads = new Downloads(paths, plan.destinationOf(index), plan::countDownloaded);
    this.threads = threads;
  }

  /** The next piece may wait while one is unpacked. */
  @Override
  public boolean isReady() {
    return pieces.isEmpty() || isIdle();
  }

  @Override
  public void accept(byte[] bytes) {
    if (unpacking == null) {
      unpacking = CompletableFuture.runAsync(() -> downloads.unpack(new Joined()), threads);
    }
    if (bytes.length > 0 && !isIdle()) {
      pieces.add(bytes);
    }
  }

  @Override
  public void finish() {
    if (!pieces.contains(END)) {
      pieces.add(END);
    }
  }

  @Override
  public boolean isIdle() {
    return unpacking == null || unpacking.isDone();
  }

  /**
   * Puts the whole downloads in place. Returns a failure that names the others.
   *
   * @param whole whether all the bytes that the job sent have been unpacked
   */
  Optional<CodException> commit(StatusLog status, boolean whole) {
    Map<Integer, String> problems = new HashMap<>();
    for (int i = 0; i < paths.size(); i++) {
      StatusLog.Packed packed = status.downloads.get(i);
      if (packed == null || !whole) {
        problems.put(i, "the transfer did not complete");
      } else if (packed.result() == Packing.PACKED) {
        packed.notes().forEach(LOG::warn);
      } else {
        problems.put(i, explain(packed));
      }
    }
    return downloads.commit(problems);
  }

  @Override
  public void close() {
    finish();
    downloads.close();
  }

  private static String explain(StatusLog.Packed packed) {
    return switch (packed.result()) {
      case MISSING -> "the job left no such file or folder";
      case UNREADABLE -> "the job cannot read it as a file or a folder";
      default -> "the job cannot read all of it: " + String.join("; ", packed.notes());
    };
  }

  /** The pieces as one stream. */
  private final class Joined extends InputStream {
    private InputStream piece = InputStream.nullInputStream();
    private boolean ended;

    @Override
    public int read() throws IOException {
      return hasMore() ? piece.read() : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int count) throws IOException {
      return hasMore() ? piece.read(bytes, offset, count) : -1;
    }

    private boolean hasMore() throws IOException {
      try {
        if (!ended && piece.available() == 0) {
          piece = new ByteArrayInputStream(pieces.take());
          ended = piece.available() == 0;
        }
        return !ended;
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
    }
  }
}
