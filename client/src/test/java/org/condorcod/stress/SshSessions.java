package org.condorcod.stress;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.condorcod.stress.NetworkFault.Way;

/**
 * The connections of a {@link Relay} that have turned to SSH. Each meets the next of the faults.
 */
final class SshSessions {
  /** The first byte of "SSH-2.0", with which no frame starts. */
  static final int FIRST_BYTE = 'S';

  /** Far more than a login. */
  private static final int UNDER_WAY_BYTES = 100_000;

  private final Queue<SshFault> faults = new ConcurrentLinkedQueue<>();
  private final Queue<CountDownLatch> delays = new ConcurrentLinkedQueue<>();
  private final AtomicInteger opened = new AtomicInteger();
  private final AtomicInteger struck = new AtomicInteger();
  private final Runnable onFault;

  SshSessions(Runnable onFault) {
    this.onFault = onFault;
  }

  void arm(List<SshFault> next) {
    faults.addAll(next);
  }

  int opened() {
    return opened.get();
  }

  int struck() {
    return struck.get();
  }

  Session open() {
    opened.incrementAndGet();
    return new Session(faults.poll());
  }

  final class Session {
    private final SshFault fault;
    private final Map<Way, Long> carried = new ConcurrentHashMap<>();

    private Session(SshFault fault) {
      this.fault = fault;
    }

    /** Carries the bytes, up to a cut or a stall. Returns that, or null if all went through. */
    NetworkFault.Kind pass(byte[] bytes, int count, Way way, OutputStream out)
        throws IOException, InterruptedException {
      long before = carried.merge(way, (long) count, Long::sum) - count;
      if (before < UNDER_WAY_BYTES && before + count >= UNDER_WAY_BYTES) {
        delays.forEach(CountDownLatch::countDown);
      }
      long at = fault != null && fault.way() == way ? fault.after() - before : -1;
      if (at < 0 || at >= count) {
        out.write(bytes, 0, count);
        return null;
      }
      out.write(bytes, 0, (int) at);
      struck.incrementAndGet();
      onFault.run();
      if (fault.kind() != NetworkFault.Kind.DELAY) {
        return fault.kind();
      }
      var over = new CountDownLatch(1);
      delays.add(over);
      over.await();
      out.write(bytes, (int) at, count - (int) at);
      return null;
    }
  }
}
