package org.condorcod.stress;

import org.condorcod.Claim;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Target;
import org.condorcod.id.ClaimId;

/** A call of the library, with what must be on the startd before it and is there after it. */
enum LibraryCall {
  REQUEST(Scene.NO_CLAIM, Scene.IDLE),
  LIST(Scene.IDLE, Scene.IDLE),
  RENEW(Scene.IDLE, Scene.IDLE),
  RELEASE(Scene.IDLE, Scene.NO_CLAIM),
  ACTIVATE(Scene.IDLE, Scene.RUNNING),
  SUSPEND(Scene.RUNNING, Scene.STOPPED),
  RESUME(Scene.STOPPED, Scene.RUNNING),
  DEACTIVATE(Scene.RUNNING, Scene.IDLE),
  RELEASE_RUNNING(Scene.RUNNING, Scene.NO_CLAIM);

  /** The truth about a claim: by its job's process, whatever the startd believes. */
  enum Scene {
    NO_CLAIM,
    IDLE,
    RUNNING,
    STOPPED;

    boolean hasJob() {
      return this == RUNNING || this == STOPPED;
    }
  }

  final Scene before;
  final Scene after;

  LibraryCall(Scene before, Scene after) {
    this.before = before;
    this.after = after;
  }

  /** Makes the call, as a process that has only the id would. Returns the id that it learns. */
  ClaimId run(CodClient cod, Target startd, ClaimId id, Job job) {
    Claim claim = id == null ? null : cod.claim(id, startd);
    switch (this) {
      case REQUEST -> claim = cod.request(ClaimRequest.on(startd));
      case LIST -> {
        return cod.list(ClaimQuery.on(startd).mine()).get(0).id();
      }
      case RENEW -> claim.renew();
      case ACTIVATE -> claim.activate(job);
      case SUSPEND -> claim.suspend();
      case RESUME -> claim.resume();
      case DEACTIVATE -> claim.deactivate();
      case RELEASE, RELEASE_RUNNING -> claim.release();
    }
    return claim.id();
  }
}
