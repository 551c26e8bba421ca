package org.condorcod.stub.grpc;

import com.google.protobuf.Timestamp;
import java.time.Duration;
import java.time.Instant;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Secrets;
import org.condorcod.proto.cod.v1.ClaimState;
import org.condorcod.proto.stub.v1.InjectDefectRequest;
import org.condorcod.proto.stub.v1.InjectFaultRequest;
import org.condorcod.proto.stub.v1.ListClaimsResponse;
import org.condorcod.proto.stub.v1.ListRequestsResponse;
import org.condorcod.proto.stub.v1.Phase;
import org.condorcod.stub.Defect;
import org.condorcod.stub.Fault;
import org.condorcod.stub.RecordedRequest;
import org.condorcod.stub.StubClaim;

/** Converts between the service's messages and the stub's own types. */
final class Messages {
  private Messages() {}

  static Fault fault(InjectFaultRequest request) {
    Phase phase = request.getPhase();
    Fault fault =
        switch (request.getAction()) {
          case ACTION_CLOSE -> Fault.close(phase(phase));
          case ACTION_STALL -> Fault.stall(phase(phase));
          case ACTION_REFUSE -> Fault.refuse(phase(phase));
          case ACTION_RESTART -> Fault.restart(phase(phase));
          case ACTION_DROP_REPLY -> {
            if (phase != Phase.PHASE_UNSPECIFIED && phase != Phase.PHASE_REPLY) {
              throw invalid("A reply is dropped at PHASE_REPLY. Leave the phase out.");
            }
            yield Fault.dropReply();
          }
          default -> throw invalid("Give the fault an action, such as ACTION_CLOSE.");
        };
    if (!request.getCommand().isEmpty()) {
      fault = fault.on(request.getCommand());
    }
    if (request.hasTimes()) {
      return fault.times(request.getTimes());
    }
    return request.getAlways() ? fault.always() : fault;
  }

  private static Fault.Phase phase(Phase phase) {
    return switch (phase) {
      case PHASE_CONNECT -> Fault.Phase.CONNECT;
      case PHASE_HANDSHAKE -> Fault.Phase.HANDSHAKE;
      case PHASE_REQUEST -> Fault.Phase.REQUEST;
      case PHASE_REPLY -> Fault.Phase.REPLY;
      default -> throw invalid("Give the fault a phase, such as PHASE_REPLY.");
    };
  }

  static Defect defect(InjectDefectRequest request) {
    return switch (request.getDefect()) {
      case DEFECT_LOSES_JOBS -> Defect.LOSES_JOBS;
      case DEFECT_IDS_WITHOUT_SOCK -> Defect.IDS_WITHOUT_SOCK;
      case DEFECT_HIDES_PROCESSES -> Defect.HIDES_PROCESSES;
      default -> throw invalid("Name a defect, such as DEFECT_LOSES_JOBS.");
    };
  }

  static ListClaimsResponse claim(StubClaim claim, boolean revealKey) {
    ListClaimsResponse.Builder message =
        ListClaimsResponse.newBuilder()
            .setClaimId(revealKey ? claim.id().reveal() : claim.id().toString())
            .setSlot(claim.slot())
            .setOwner(claim.owner())
            .setState(ClaimState.valueOf("CLAIM_STATE_" + claim.state().name()));
    claim.leaseEnd().map(Messages::timestamp).ifPresent(message::setLeaseEnd);
    claim.processes().forEach(process -> message.addPids(process.pid()));
    return message.build();
  }

  static ListRequestsResponse request(RecordedRequest request, boolean revealKeys) {
    ListRequestsResponse.Builder message =
        ListRequestsResponse.newBuilder()
            .setTime(timestamp(request.time()))
            .setCommand(request.command())
            .setUser(request.user())
            .setMethod(request.method())
            .setResumed(request.resumed())
            .setCipher(request.crypto().cipher())
            .setEncryption(request.crypto().encryption())
            .setIntegrity(request.crypto().integrity());
    request.ad().lines().forEach(line -> message.addAd(revealKeys ? line : Secrets.hide(line)));
    return message.build();
  }

  static Timestamp timestamp(Instant time) {
    return Timestamp.newBuilder()
        .setSeconds(time.getEpochSecond())
        .setNanos(time.getNano())
        .build();
  }

  static Duration duration(com.google.protobuf.Duration time) {
    try {
      return Duration.ofSeconds(time.getSeconds(), time.getNanos());
    } catch (ArithmeticException e) {
      throw invalid("That duration is out of range. Give up to ten years.");
    }
  }

  private static CodException invalid(String message) {
    return new CodException(Reason.INVALID_ARGUMENT, message);
  }
}
