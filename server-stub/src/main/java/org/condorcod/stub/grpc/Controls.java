package org.condorcod.stub.grpc;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.function.Supplier;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.proto.stub.v1.AdvanceClockRequest;
import org.condorcod.proto.stub.v1.AdvanceClockResponse;
import org.condorcod.proto.stub.v1.ClearFaultsRequest;
import org.condorcod.proto.stub.v1.ClearFaultsResponse;
import org.condorcod.proto.stub.v1.DescribeRequest;
import org.condorcod.proto.stub.v1.DescribeResponse;
import org.condorcod.proto.stub.v1.DescribeSlotRequest;
import org.condorcod.proto.stub.v1.DescribeSlotResponse;
import org.condorcod.proto.stub.v1.InjectDefectRequest;
import org.condorcod.proto.stub.v1.InjectDefectResponse;
import org.condorcod.proto.stub.v1.InjectFaultRequest;
import org.condorcod.proto.stub.v1.InjectFaultResponse;
import org.condorcod.proto.stub.v1.IssueTokenRequest;
import org.condorcod.proto.stub.v1.IssueTokenResponse;
import org.condorcod.proto.stub.v1.ListClaimsRequest;
import org.condorcod.proto.stub.v1.ListClaimsResponse;
import org.condorcod.proto.stub.v1.ListRequestsRequest;
import org.condorcod.proto.stub.v1.ListRequestsResponse;
import org.condorcod.proto.stub.v1.RestartRequest;
import org.condorcod.proto.stub.v1.RestartResponse;
import org.condorcod.proto.stub.v1.StubServiceGrpc;
import org.condorcod.stub.StubStartd;

/** The methods of the service. */
final class Controls extends StubServiceGrpc.StubServiceImplBase {
  private final StubStartd stub;

  Controls(StubStartd stub) {
    this.stub = stub;
  }

  @Override
  public void describe(DescribeRequest request, StreamObserver<DescribeResponse> caller) {
    answer(
        caller,
        () ->
            DescribeResponse.newBuilder()
                .setAddress(stub.address().toString())
                .setCollector(stub.collector())
                .setNow(Messages.timestamp(stub.now()))
                .addAllCrashes(stub.crashes())
                .build());
  }

  @Override
  public void describeSlot(
      DescribeSlotRequest request, StreamObserver<DescribeSlotResponse> caller) {
    answer(
        caller,
        () ->
            DescribeSlotResponse.newBuilder()
                .setBatchJobSuspended(stub.isBatchJobSuspended(request.getSlot()))
                .build());
  }

  @Override
  public void issueToken(IssueTokenRequest request, StreamObserver<IssueTokenResponse> caller) {
    answer(
        caller,
        () -> IssueTokenResponse.newBuilder().setToken(stub.issueToken(request.getUser())).build());
  }

  @Override
  public void injectFault(InjectFaultRequest request, StreamObserver<InjectFaultResponse> caller) {
    answer(
        caller,
        () -> {
          stub.inject(Messages.fault(request));
          return InjectFaultResponse.getDefaultInstance();
        });
  }

  @Override
  public void injectDefect(
      InjectDefectRequest request, StreamObserver<InjectDefectResponse> caller) {
    answer(
        caller,
        () -> {
          stub.inject(Messages.defect(request));
          return InjectDefectResponse.getDefaultInstance();
        });
  }

  @Override
  public void clearFaults(ClearFaultsRequest request, StreamObserver<ClearFaultsResponse> caller) {
    stub.clearFaults();
    answer(caller, ClearFaultsResponse::getDefaultInstance);
  }

  @Override
  public void advanceClock(
      AdvanceClockRequest request, StreamObserver<AdvanceClockResponse> caller) {
    answer(
        caller,
        () -> {
          stub.advance(Messages.duration(request.getBy()));
          return AdvanceClockResponse.newBuilder().setNow(Messages.timestamp(stub.now())).build();
        });
  }

  @Override
  public void restart(RestartRequest request, StreamObserver<RestartResponse> caller) {
    stub.restart();
    answer(caller, RestartResponse::getDefaultInstance);
  }

  @Override
  public void listClaims(ListClaimsRequest request, StreamObserver<ListClaimsResponse> caller) {
    boolean reveal = request.getRevealKeys();
    send(caller, stub.claims().stream().map(claim -> Messages.claim(claim, reveal)).toList());
  }

  @Override
  public void listRequests(
      ListRequestsRequest request, StreamObserver<ListRequestsResponse> caller) {
    boolean reveal = request.getRevealKeys();
    send(caller, stub.requests().stream().map(seen -> Messages.request(seen, reveal)).toList());
  }

  private static <T> void answer(StreamObserver<T> caller, Supplier<T> work) {
    try {
      send(caller, List.of(work.get()));
    } catch (CodException e) {
      Status status =
          e.reason() == Reason.LIMIT_EXCEEDED ? Status.RESOURCE_EXHAUSTED : Status.INVALID_ARGUMENT;
      caller.onError(status.withDescription(e.getMessage()).asException());
    }
  }

  private static <T> void send(StreamObserver<T> caller, List<T> messages) {
    messages.forEach(caller::onNext);
    caller.onCompleted();
  }
}
