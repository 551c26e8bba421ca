package org.condorcod.stub;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.stub.internal.StubLimits;
import org.condorcod.stub.internal.startd.Defects;

/** The faults that are still to happen, and the defects that are on. Thread-safe. */
final class Faults implements Defects {
  /** What a connection must do. A stalled one waits for {@code cleared}. */
  record Match(Fault.Action action, CountDownLatch cleared) {}

  private final List<Fault> waiting = new ArrayList<>();
  private final Set<Defect> defects = ConcurrentHashMap.newKeySet();
  private CountDownLatch cleared = new CountDownLatch(1);

  synchronized void add(Fault fault) {
    if (waiting.size() >= StubLimits.FAULTS) {
      throw new CodException(
          Reason.LIMIT_EXCEEDED,
          "The stub holds at most " + StubLimits.FAULTS + " faults. Clear them, or repeat one.");
    }
    waiting.add(fault);
  }

  void add(Defect defect) {
    defects.add(defect);
  }

  synchronized void clear() {
    waiting.clear();
    defects.clear();
    cleared.countDown();
    cleared = new CountDownLatch(1);
  }

  /** Takes the oldest matching fault, and counts one use of it. */
  synchronized Optional<Match> take(Fault.Phase phase, String command) {
    for (int i = 0; i < waiting.size(); i++) {
      Fault fault = waiting.get(i);
      if (fault.fits(phase, command)) {
        if (fault.times == 1) {
          waiting.remove(i);
        } else if (fault.times != Fault.ALWAYS) {
          waiting.set(i, fault.times(fault.times - 1));
        }
        return Optional.of(new Match(fault.action, cleared));
      }
    }
    return Optional.empty();
  }

  @Override
  public boolean losesJobs() {
    return defects.contains(Defect.LOSES_JOBS);
  }

  @Override
  public boolean hidesProcesses() {
    return defects.contains(Defect.HIDES_PROCESSES);
  }

  @Override
  public boolean cutsAddressInIds() {
    return defects.contains(Defect.IDS_WITHOUT_SOCK);
  }
}
