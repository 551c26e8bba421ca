package org.condorcod.cli.gateway;

import java.time.Duration;
import java.util.Optional;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.proto.cod.v1.Claim;
import org.condorcod.proto.cod.v1.WatchClaimResponse;

/** Streams a claim's changes. Startds announce none, so it polls: less often while all is quiet. */
final class ClaimWatcher {
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  private ClaimWatcher() {}

  static void follow(org.condorcod.Claim claim, RpcCall<WatchClaimResponse> caller) {
    Claim shown = look(claim).orElseThrow(() -> notFound(claim));
    send(shown, caller);
    long pause = FIRST_PAUSE_MILLIS;
    while (true) {
      caller.pause(Duration.ofMillis(pause));
      caller.requireWaiting();
      Optional<Claim> now = look(claim);
      if (now.isEmpty()) {
        send(ProtoMapper.gone(shown), caller);
        return;
      }
      if (now.get().equals(shown)) {
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
      } else {
        shown = now.get();
        send(shown, caller);
        pause = FIRST_PAUSE_MILLIS;
      }
    }
  }

  private static Optional<Claim> look(org.condorcod.Claim claim) {
    return claim.info().map(ProtoMapper::claim);
  }

  private static void send(Claim claim, RpcCall<WatchClaimResponse> caller) {
    caller.stream(WatchClaimResponse.newBuilder().setClaim(claim).build());
  }

  private static CodException notFound(org.condorcod.Claim claim) {
    return new CodException(
        Reason.CLAIM_NOT_FOUND,
        "Claim "
            + claim
            + " is on none of this server's startds. ListClaims shows those that are.");
  }
}
