package org.condorcod.cli.gateway;

import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import org.condorcod.Claim;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Outcome;
import org.condorcod.SlotInfo;
import org.condorcod.Target;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.proto.cod.v1.ActivateClaimRequest;
import org.condorcod.proto.cod.v1.ActivateClaimResponse;
import org.condorcod.proto.cod.v1.ClaimResult;
import org.condorcod.proto.cod.v1.CodServiceGrpc;
import org.condorcod.proto.cod.v1.DeactivateClaimRequest;
import org.condorcod.proto.cod.v1.DeactivateClaimResponse;
import org.condorcod.proto.cod.v1.ListClaimsRequest;
import org.condorcod.proto.cod.v1.ListClaimsResponse;
import org.condorcod.proto.cod.v1.ListSlotsRequest;
import org.condorcod.proto.cod.v1.ListSlotsResponse;
import org.condorcod.proto.cod.v1.ReleaseClaimRequest;
import org.condorcod.proto.cod.v1.ReleaseClaimResponse;
import org.condorcod.proto.cod.v1.ReleaseClaimsRequest;
import org.condorcod.proto.cod.v1.ReleaseClaimsResponse;
import org.condorcod.proto.cod.v1.RenewClaimRequest;
import org.condorcod.proto.cod.v1.RenewClaimResponse;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.proto.cod.v1.RequestClaimResponse;
import org.condorcod.proto.cod.v1.ResumeClaimRequest;
import org.condorcod.proto.cod.v1.ResumeClaimResponse;
import org.condorcod.proto.cod.v1.ResumeClaimsRequest;
import org.condorcod.proto.cod.v1.ResumeClaimsResponse;
import org.condorcod.proto.cod.v1.RunRequest;
import org.condorcod.proto.cod.v1.RunResponse;
import org.condorcod.proto.cod.v1.SuspendClaimRequest;
import org.condorcod.proto.cod.v1.SuspendClaimResponse;
import org.condorcod.proto.cod.v1.SuspendClaimsRequest;
import org.condorcod.proto.cod.v1.SuspendClaimsResponse;
import org.condorcod.proto.cod.v1.WatchClaimRequest;
import org.condorcod.proto.cod.v1.WatchClaimResponse;

/**
 * The COD service of {@code cod.proto}, on top of the library. It has one target, and connects
 * nowhere else, whatever a caller sends.
 */
final class CodService extends CodServiceGrpc.CodServiceImplBase {
  private final CodClient cod;
  private final Target target;
  private final Duration timeout;
  private final Consumer<String> operator;
  private final LeaseMemory leases = new LeaseMemory();

  private final Backend backend;
  private final Executor runThreads;
  private final int maxRuns;

  /** Held until a run has cleaned up, which can be long after its call has ended. */
  private final Semaphore runs;

  CodService(Backend backend, Executor runThreads, int maxRuns) {
    this.backend = backend;
    this.runThreads = runThreads;
    this.maxRuns = maxRuns;
    runs = new Semaphore(maxRuns);
    cod = backend.cod();
    target = backend.target();
    timeout = backend.timeout();
    operator = backend.operator();
  }

  /**
   * Continues even if the caller has gone. Hanging up on the startd would leave a claim whose id
   * nobody knows, so this waits for the grant and then releases the claim.
   */
  @Override
  public void requestClaim(
      RequestClaimRequest request, StreamObserver<RequestClaimResponse> replies) {
    serve(
        replies,
        caller -> {
          ClaimRequest wanted = ProtoMapper.request(request, target);
          caller.requireWaiting();
          Claim claim = cod.withTimeout(timeout).request(wanted);
          claim.lease().ifPresent(lease -> leases.remember(claim.id(), lease));
          try {
            caller.requireWaiting();
            caller.reply(ProtoMapper.grant(claim.id(), claim.grant().orElseThrow()));
          } catch (RuntimeException e) {
            giveBack(claim);
            throw e;
          }
          caller.ifUndelivered(() -> giveBack(claim));
        });
  }

  @Override
  public void activateClaim(
      ActivateClaimRequest request, StreamObserver<ActivateClaimResponse> replies) {
    command(
        request.getClaimId(),
        replies,
        claim -> {
          if (request.hasLease()) {
            claim.withLease(ProtoMapper.duration(request.getLease(), "lease"));
          }
          Job job = ProtoMapper.job(request.getJob());
          claim.activate(job);
          // The job's ad may have replaced the lease.
          claim.lease().ifPresent(lease -> leases.remember(claim.id(), lease));
          return ActivateClaimResponse.newBuilder().addAllWarnings(job.warnings()).build();
        });
  }

  @Override
  public void suspendClaim(
      SuspendClaimRequest request, StreamObserver<SuspendClaimResponse> replies) {
    command(
        request.getClaimId(),
        replies,
        claim -> {
          claim.suspend();
          return SuspendClaimResponse.getDefaultInstance();
        });
  }

  @Override
  public void resumeClaim(ResumeClaimRequest request, StreamObserver<ResumeClaimResponse> replies) {
    command(
        request.getClaimId(),
        replies,
        claim -> {
          claim.resume();
          return ResumeClaimResponse.getDefaultInstance();
        });
  }

  @Override
  public void renewClaim(RenewClaimRequest request, StreamObserver<RenewClaimResponse> replies) {
    command(
        request.getClaimId(),
        replies,
        claim -> {
          claim.renew();
          return RenewClaimResponse.getDefaultInstance();
        });
  }

  @Override
  public void deactivateClaim(
      DeactivateClaimRequest request, StreamObserver<DeactivateClaimResponse> replies) {
    command(
        request.getClaimId(),
        replies,
        claim -> {
          claim.deactivate(vacate(request.getFast()));
          return DeactivateClaimResponse.getDefaultInstance();
        });
  }

  @Override
  public void releaseClaim(
      ReleaseClaimRequest request, StreamObserver<ReleaseClaimResponse> replies) {
    command(
        request.getClaimId(),
        replies,
        claim -> {
          boolean released = true;
          if (request.getIfExists()) {
            released = claim.releaseIfExists(vacate(request.getFast())).isPresent();
          } else {
            claim.release(vacate(request.getFast()));
          }
          leases.forget(claim.id());
          return ReleaseClaimResponse.newBuilder().setReleased(released).build();
        });
  }

  @Override
  public void suspendClaims(
      SuspendClaimsRequest request, StreamObserver<SuspendClaimsResponse> replies) {
    interruptibly(
        replies,
        caller -> {
          var results = onEach(request.getClaimIdsList(), caller, cod::suspendAll);
          caller.reply(SuspendClaimsResponse.newBuilder().addAllResults(results).build());
        });
  }

  @Override
  public void resumeClaims(
      ResumeClaimsRequest request, StreamObserver<ResumeClaimsResponse> replies) {
    interruptibly(
        replies,
        caller -> {
          var results = onEach(request.getClaimIdsList(), caller, cod::resumeAll);
          caller.reply(ResumeClaimsResponse.newBuilder().addAllResults(results).build());
        });
  }

  @Override
  public void releaseClaims(
      ReleaseClaimsRequest request, StreamObserver<ReleaseClaimsResponse> replies) {
    interruptibly(
        replies,
        caller -> {
          var results =
              onEach(
                  request.getClaimIdsList(),
                  caller,
                  claims -> releaseAll(claims, request.getFast()));
          caller.reply(ReleaseClaimsResponse.newBuilder().addAllResults(results).build());
        });
  }

  @Override
  public void listSlots(ListSlotsRequest request, StreamObserver<ListSlotsResponse> replies) {
    interruptibly(
        replies,
        caller -> {
          for (SlotInfo slot :
              cod.withTimeout(caller.timeLeft()).slots(ProtoMapper.request(request, target))) {
            caller.stream(ListSlotsResponse.newBuilder().setSlot(ProtoMapper.slot(slot)).build());
          }
        });
  }

  @Override
  public void listClaims(ListClaimsRequest request, StreamObserver<ListClaimsResponse> replies) {
    interruptibly(
        replies,
        caller ->
            cod.withTimeout(caller.timeLeft())
                .list(
                    ProtoMapper.query(request, target),
                    info ->
                        caller.stream(
                            ListClaimsResponse.newBuilder()
                                .setClaim(ProtoMapper.claim(info))
                                .build())));
  }

  @Override
  public void watchClaim(WatchClaimRequest request, StreamObserver<WatchClaimResponse> replies) {
    interruptibly(
        replies,
        caller ->
            claim(request.getClaimId(), caller)
                .watch(
                    info ->
                        caller.stream(
                            WatchClaimResponse.newBuilder()
                                .setClaim(ProtoMapper.claim(info))
                                .build())));
  }

  /** Such a call has its own limit and timeouts, since it may wait for input as long as it runs. */
  static boolean isRun(ServerCall<?, ?> call) {
    return call.getMethodDescriptor()
        .getFullMethodName()
        .equals(CodServiceGrpc.getRunMethod().getFullMethodName());
  }

  @Override
  public StreamObserver<RunRequest> run(StreamObserver<RunResponse> replies) {
    var caller = new RpcCall<>(replies, timeout);
    var call =
        new RunCall(
            backend, caller, (ServerCallStreamObserver<?>) replies, id -> claim(id, timeout));
    if (!runs.tryAcquire()) {
      replies.onError(StatusMapper.status(StatusMapper.atLimit(maxRuns, "runs")));
      return call.requests();
    }
    runThreads.execute(
        () ->
            finish(
                replies,
                () -> {
                  try {
                    caller.whileWaiting(call::serve);
                  } finally {
                    runs.release();
                  }
                }));
    return call.requests();
  }

  private Claim claim(String id, RpcCall<?> caller) {
    return claim(id, caller.timeLeft());
  }

  private Claim claim(String id, Duration limit) {
    Claim claim = cod.withTimeout(limit).claim(ClaimId.parse(id), target);
    return leases.of(claim.id()).map(claim::withLease).orElse(claim);
  }

  /** Every id is checked before anything is sent. */
  private List<ClaimResult> onEach(
      List<String> ids, RpcCall<?> caller, Function<List<Claim>, List<Outcome>> command) {
    List<Outcome> outcomes = command.apply(ids.stream().map(id -> claim(id, caller)).toList());
    outcomes.forEach(outcome -> outcome.failure().ifPresent(this::reportClaimsLeft));
    return outcomes.stream().map(ProtoMapper::result).toList();
  }

  private <R> void command(String id, StreamObserver<R> replies, Function<Claim, R> command) {
    interruptibly(replies, caller -> caller.reply(command.apply(claim(id, caller))));
  }

  private <R> void interruptibly(StreamObserver<R> replies, Consumer<RpcCall<R>> work) {
    serve(replies, caller -> caller.whileWaiting(() -> work.accept(caller)));
  }

  private <R> void serve(StreamObserver<R> replies, Consumer<RpcCall<R>> work) {
    finish(replies, () -> work.accept(new RpcCall<>(replies, timeout)));
  }

  /** Does the work, and ends the call with its status. */
  private void finish(StreamObserver<?> replies, Runnable work) {
    try {
      work.run();
      replies.onCompleted();
    } catch (CodException e) {
      reportClaimsLeft(e);
      replies.onError(StatusMapper.status(e));
    } catch (RuntimeException e) {
      // Unlike a CodException's, its message may hold a key.
      operator.accept(ClaimId.hideKeys("A call failed with " + e));
      replies.onError(
          Status.INTERNAL
              .withDescription("Internal error in the server. See its log.")
              .asException());
    }
  }

  private List<Outcome> releaseAll(List<Claim> claims, boolean fast) {
    List<Outcome> outcomes = cod.releaseAll(claims, vacate(fast));
    outcomes.stream()
        .filter(each -> each.failure().isEmpty())
        .forEach(each -> leases.forget(each.id()));
    return outcomes;
  }

  private void giveBack(Claim claim) {
    try {
      claim.close();
    } catch (CodException e) {
      reportClaimsLeft(e);
    }
  }

  /** The caller may be gone, and then nobody else would learn of them. */
  private void reportClaimsLeft(CodException failure) {
    for (String id : failure.claimsLeft()) {
      operator.accept("A call that failed (" + failure.reason() + ") may have left claim " + id);
    }
  }

  private static Vacate vacate(boolean fast) {
    return fast ? Vacate.FAST : Vacate.GRACEFUL;
  }
}
