package org.condorcod.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import org.condorcod.LeaseListener;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.junit.jupiter.api.Test;

class LeaseRenewerTest {
  private static final Duration LEASE = Duration.ofSeconds(30);

  /** Time that passes only when told to. Background work runs unless the threads are held. */
  private static final class ManualTimers implements LeaseRenewer.Timers {
    private record Timer(long due, Runnable task) {}

    private final List<Timer> timers = new ArrayList<>();
    private final Queue<Runnable> work = new ArrayDeque<>();
    private boolean held;
    private long now;

    @Override
    public long nanoTime() {
      return now;
    }

    @Override
    public Runnable after(long nanos, Runnable task) {
      Timer timer = new Timer(now + nanos, task);
      timers.add(timer);
      return () -> timers.remove(timer);
    }

    @Override
    public void inBackground(Runnable task) {
      work.add(task);
    }

    @Override
    public void close() {}

    void advanceTo(long second) {
      while (true) {
        while (!held && !work.isEmpty()) {
          work.remove().run();
        }
        Timer next = timers.stream().min(Comparator.comparingLong(Timer::due)).orElse(null);
        if (next == null || next.due() > Duration.ofSeconds(second).toNanos()) {
          return;
        }
        timers.remove(next);
        now = next.due();
        next.task().run();
      }
    }
  }

  private final ManualTimers timers = new ManualTimers();
  private final LeaseRenewer keeper = new LeaseRenewer(timers);
  private final List<Long> renewals = new ArrayList<>();
  private final List<String> heard = new ArrayList<>();
  private Reason failure;

  private long second() {
    return Duration.ofNanos(timers.now).toSeconds();
  }

  private LeaseRenewer.Lease keep(int port) {
    return keeper.keep(
        ClaimId.parse("<192.0.2.7:" + port + ">#1700000000#4#..."),
        LEASE,
        deadline -> {
          if (failure != null) {
            throw new CodException(failure, "no");
          }
          renewals.add(second());
        },
        new LeaseListener() {
          @Override
          public void unreachable(ClaimId id, CodException cause) {
            heard.add("unreachable at " + second());
          }

          @Override
          public void recovered(ClaimId id) {
            heard.add("recovered at " + second());
          }

          @Override
          public void gone(ClaimId id, CodException cause) {
            heard.add(cause.reason() + " at " + second());
          }
        });
  }

  @Test
  void renewsAfterEachThirdUntilStopped() {
    LeaseRenewer.Lease lease = keep(1);
    timers.advanceTo(35);
    lease.stop();
    timers.advanceTo(200);
    assertThat(renewals).containsExactly(0L, 10L, 20L, 30L);
    assertThat(heard).isEmpty();
    assertThat(timers.timers).isEmpty();
  }

  @Test
  void tellsOfAnOutageOnceAndOfItsEnd() {
    keep(1);
    timers.advanceTo(5);
    failure = Reason.UNREACHABLE;
    timers.advanceTo(20);
    failure = null;
    timers.advanceTo(100);
    assertThat(heard).containsExactly("unreachable at 10", "recovered at 22");
  }

  @Test
  void anUncheckedExceptionStopsNoRenewalAtThatStartd() {
    List<Long> tries = new ArrayList<>();
    keeper.keep(
        ClaimId.parse("<192.0.2.7:1>#1700000000#5#..."),
        LEASE,
        deadline -> {
          tries.add(second());
          if (tries.size() == 1) {
            throw new IllegalStateException("injected");
          }
        },
        (id, cause) -> heard.add("gone"));
    keep(1);
    timers.advanceTo(25);
    assertThat(tries).containsExactly(0L, 3L, 13L, 23L);
    assertThat(renewals).containsExactly(0L, 10L, 20L);
    assertThat(heard).isEmpty();
  }

  @Test
  void keepTryingOutlastsAnyOutage() {
    keeper.keepTrying(
        ClaimId.parse("<192.0.2.7:1>#1700000000#5#..."),
        LEASE,
        deadline -> {
          if (second() < 99) {
            throw new CodException(Reason.UNREACHABLE, "no");
          }
          renewals.add(second());
        });
    timers.advanceTo(110);
    assertThat(renewals).containsExactly(99L, 109L);
  }

  @Test
  void claimThatIsGoneIsNoOutage() {
    keep(1);
    timers.advanceTo(5);
    failure = Reason.CLAIM_NOT_FOUND;
    timers.advanceTo(100);
    assertThat(heard).containsExactly("CLAIM_NOT_FOUND at 10");
  }

  @Test
  void silenceEndsLeaseWhileRenewalHangs() {
    keep(1);
    timers.advanceTo(15);
    timers.held = true;
    timers.advanceTo(100);
    assertThat(heard).containsExactly("TIMEOUT at 40");
  }

  @Test
  void silentStartdHoldsOneThreadHoweverManyClaimsItHas() {
    for (int i = 0; i < 100; i++) {
      keep(1);
    }
    keep(2);
    assertThat(timers.work).hasSize(2);
    timers.advanceTo(0);
    assertThat(renewals).hasSize(101);
  }
}
