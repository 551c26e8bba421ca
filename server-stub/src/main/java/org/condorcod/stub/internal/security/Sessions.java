package org.condorcod.stub.internal.security;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Function;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.wire.RandomBytes;
import org.condorcod.stub.internal.StubLimits;

/** The sessions that one daemon can resume. They age in real time, as the client's copies do. */
public final class Sessions {
  private static final RandomBytes RANDOM = new RandomBytes(new SecureRandom());

  private record Kept(Session session, Deadline end) {}

  private final BoundedCache<Kept> negotiated = new BoundedCache<>(StubLimits.SESSIONS);
  private final Function<String, Optional<Session>> ofClaims;

  /** {@code ofClaims} finds the sessions that claims' ids define. */
  public Sessions(Function<String, Optional<Session>> ofClaims) {
    this.ofClaims = ofClaims;
  }

  /** Forgets every negotiated session. */
  public void clear() {
    negotiated.clear();
  }

  /** Keeps the session, and returns its new id. */
  String add(Session session, Duration lifetime) {
    String id = "localhost:" + HexFormat.of().formatHex(RANDOM.next(8));
    Session resumed = new Session(session.user(), session.method(), session.protection(), true);
    negotiated.put(id, new Kept(resumed, Deadline.after(lifetime)));
    return id;
  }

  Optional<Session> find(String id) {
    return Optional.ofNullable(negotiated.get(id))
        .filter(kept -> !kept.end().expired())
        .map(Kept::session)
        .or(() -> ofClaims.apply(id));
  }
}
