package org.condorcod.internal.run;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.condorcod.error.CodException;
import org.condorcod.internal.run.RunProtocol.Packing;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.transfer.Downloads;
import org.jspecify.annotations.Nullable;

/** Passes the downloads' archives to a thread that unpacks them, from their first byte on. */
final class DownloadRelay implements StreamReader.Receiver, AutoCloseable {
  private static final Log LOG = Log.of(DownloadRelay.class);

  private final List<String> paths;
  private final Downloads downloads;
  private final Executor threads;
  private final PieceStream pieces = new PieceStream();
  private @Nullable CompletableFuture<Void> unpacking;

  DownloadRelay(RunPlan plan, int index, Executor threads) {
    this.paths = plan.program.downloads();
    this.downloads = new Downloads(paths, plan.destinationOf(index), plan::countDownloaded);
    this.threads = threads;
  }

  /** The next piece may wait while one is unpacked. */
  @Override
  public boolean isReady() {
    return pieces.isCaughtUp() || isIdle();
  }

  @Override
  public void accept(byte[] bytes) {
    if (unpacking == null) {
      unpacking = CompletableFuture.runAsync(() -> downloads.unpack(pieces), threads);
    }
    if (!isIdle()) {
      pieces.add(bytes);
    }
  }

  @Override
  public void finish() {
    pieces.end();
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
    return downloads.commit(problems(status, paths.size(), whole));
  }

  /** Why a download must not arrive, by its index, as far as the job has told. */
  static Map<Integer, String> problems(StatusLog status, int count, boolean whole) {
    Map<Integer, String> problems = new HashMap<>();
    for (int i = 0; i < count; i++) {
      StatusLog.Packed packed = status.downloads.get(i);
      if (packed == null || !whole) {
        problems.put(i, "the transfer did not complete");
      } else if (packed.result() == Packing.PACKED) {
        packed.notes().forEach(LOG::warn);
      } else {
        problems.put(i, explain(packed));
      }
    }
    return problems;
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
}
