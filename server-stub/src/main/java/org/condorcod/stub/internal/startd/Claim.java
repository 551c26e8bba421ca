package org.condorcod.stub.internal.startd;

import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.condorcod.classad.ClassAd;
import org.jspecify.annotations.Nullable;

/** One COD claim and its states (claim.cpp, cod_mgr.cpp). Guarded by its startd's lock. */
final class Claim {
  /** A deactivate or release that is answered when the job has ended. */
  record Pending(boolean release, State lastState, CompletableFuture<ClassAd> reply) {}

  final String id;
  final long sequence;
  final Slot slot;
  final String owner;
  private final InstantSource clock;

  String remoteUser;
  String accountingGroup = "";
  long leaseSeconds = -1;
  @Nullable Instant leaseEnd;

  /** The lease ran out, and the claim is removed when its job ends. */
  boolean expired;

  @Nullable Pending pending;
  private @Nullable Activation job;
  private State state = State.IDLE;
  private Instant entered;
  private @Nullable ClassAd published;

  Claim(String id, long sequence, Slot slot, String owner, InstantSource clock) {
    this.id = id;
    this.sequence = sequence;
    this.slot = slot;
    this.owner = owner;
    this.remoteUser = owner;
    this.clock = clock;
    this.entered = clock.instant();
  }

  String name() {
    return "COD" + sequence;
  }

  State state() {
    return state;
  }

  Instant entered() {
    return entered;
  }

  @Nullable Activation job() {
    return job;
  }

  /** Starts to run that job, or becomes idle if it is null. */
  void run(@Nullable Activation next) {
    job = next;
    enter(next == null ? State.IDLE : State.RUNNING);
  }

  void suspend() throws Refusal {
    refuseUnlessJobObeys("suspend");
    if (state == State.SUSPENDED) {
      throw Refusal.invalidState("Claim is already suspended");
    }
    enter(State.SUSPENDED);
    slot.resumeBatchJobIfFree();
    if (job != null && !job.lost()) {
      job.starter().suspend();
    }
  }

  void resume() throws Refusal {
    refuseUnlessJobObeys("resume");
    if (state == State.RUNNING) {
      throw Refusal.invalidState("Claim is already running");
    }
    slot.suspendBatchJob();
    if (job != null && !job.lost()) {
      enter(State.RUNNING);
      job.starter().resume();
    } else {
      enter(State.IDLE); // The false Idle: finding no starter, the startd concludes there is none.
    }
  }

  /** Tells the job to end. A lost job gets no signal, and the state stays as it is. */
  void evict(boolean gracefully) {
    if (job == null || job.lost() || state == State.KILLING) {
      return;
    }
    if (!gracefully) {
      enter(State.KILLING);
      job.starter().kill();
    } else if (state != State.VACATING) {
      if (state == State.SUSPENDED) {
        job.starter().resume();
      }
      enter(State.VACATING);
      job.starter().vacate();
    }
  }

  /** This claim's part of the slot's ad. */
  ClassAd attributes() {
    if (published == null) {
      String prefix = name() + "_";
      ClassAd.Builder ad =
          ClassAd.builder()
              .set(prefix + "ClaimId", id)
              .set(prefix + "ClaimState", state.toString())
              .set(prefix + "EnteredCurrentState", entered.getEpochSecond())
              .set(prefix + "RemoteUser", remoteUser)
              .set(prefix + "ClientMachine", "127.0.0.1");
      if (!accountingGroup.isEmpty()) {
        ad.set(prefix + "AccountingGroup", accountingGroup);
      }
      if (job != null) {
        ad.set(prefix + "JobId", job.jobId());
        ad.set(prefix + "JobStart", job.start().getEpochSecond());
        if (job.keyword() != null) {
          ad.set(prefix + "JobKeyword", job.keyword());
        }
      }
      published = ad.build();
    }
    return published;
  }

  private void refuseUnlessJobObeys(String verb) throws Refusal {
    if (state == State.IDLE) {
      throw Refusal.invalidState("Cannot " + verb + " an inactive claim");
    }
    if (state == State.VACATING || state == State.KILLING) {
      throw Refusal.invalidState(
          "Cannot " + verb + " a claim that is being evicted (" + state + ")");
    }
  }

  private void enter(State next) {
    if (next != state) {
      state = next;
      entered = clock.instant();
    }
    published = null;
  }
}
