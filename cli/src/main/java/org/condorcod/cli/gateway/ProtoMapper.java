package org.condorcod.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Timestamp;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.Job;
import org.condorcod.Outcome;
import org.condorcod.Signal;
import org.condorcod.SlotInfo;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.proto.cod.v1.BatchImpact;
import org.condorcod.proto.cod.v1.Claim;
import org.condorcod.proto.cod.v1.ClaimResult;
import org.condorcod.proto.cod.v1.ClaimState;
import org.condorcod.proto.cod.v1.Command;
import org.condorcod.proto.cod.v1.ListClaimsRequest;
import org.condorcod.proto.cod.v1.ListSlotsRequest;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.proto.cod.v1.RequestClaimResponse;
import org.condorcod.proto.cod.v1.RunStart;
import org.condorcod.proto.cod.v1.Slot;

/** Translates between the service's messages and the library's values. */
final class ProtoMapper {
  /** The range that {@code duration.proto} allows. */
  private static final long LONGEST_SECONDS = 315_576_000_000L;

  private ProtoMapper() {}

  static ClaimRequest request(RequestClaimRequest message, Target target) {
    ClaimRequest request =
        request(
            target,
            message.getRequirements(),
            message.getFreeOnly(),
            message.getRank(),
            message.getCpus());
    return message.hasLease() ? request.withLease(duration(message.getLease(), "lease")) : request;
  }

  static ClaimRequest request(ListSlotsRequest message, Target target) {
    return request(
        target,
        message.getRequirements(),
        message.getFreeOnly(),
        message.getRank(),
        message.getCpus());
  }

  static ClaimRequest request(RunStart message, Target target) {
    return request(
        target,
        message.getRequirements(),
        message.getFreeOnly(),
        message.getRank(),
        message.getCpus());
  }

  private static ClaimRequest request(
      Target target, String requirements, boolean freeOnly, String rank, int cpus) {
    ClaimRequest request = ClaimRequest.on(target).withCpus(cpus == 0 ? 1 : cpus);
    request = requirements.isBlank() ? request : request.requiring(Expr.parse(requirements));
    request = rank.isBlank() ? request : request.rankedBy(Expr.parse(rank));
    return freeOnly ? request.freeOnly() : request;
  }

  static Slot slot(SlotInfo info) {
    return Slot.newBuilder()
        .setName(info.name())
        .setMachine(info.machine())
        .setFreeCpus(info.freeCpus())
        .setFreeMemory(info.freeMemory())
        .setCodClaims(info.codClaims())
        .setImpact(BatchImpact.valueOf("BATCH_IMPACT_" + info.impact().name()))
        .addAllBatchUsers(info.batchUsers())
        .setDraining(info.isDraining())
        .build();
  }

  static ClaimQuery query(ListClaimsRequest message, Target target) {
    Set<org.condorcod.ClaimState> states = EnumSet.noneOf(org.condorcod.ClaimState.class);
    for (var state : org.condorcod.ClaimState.values()) {
      if (message.getStatesList().contains(state(state))) {
        states.add(state);
      }
    }
    if (message.getStatesList().contains(ClaimState.UNRECOGNIZED)) {
      throw invalid("states holds a number that is no ClaimState. See cod.proto for the values.");
    }
    ClaimQuery query =
        ClaimQuery.on(target)
            .inStates(states)
            .olderThan(duration(message.getOlderThan(), "older_than"));
    if (!message.getOwner().isEmpty()) {
      if (message.getMine()) {
        throw invalid("Set either mine or owner, not both.");
      }
      query = query.ownedBy(message.getOwner());
    }
    query = message.getMine() ? query.mine() : query;
    return message.getDirect() ? query.direct() : query;
  }

  static Job job(org.condorcod.proto.cod.v1.Job message) {
    Job.Builder job =
        switch (message.getKindCase()) {
          case COMMAND -> command(message.getCommand());
          case KEYWORD -> Job.builder().keyword(message.getKeyword());
          case CLASS_AD ->
              Job.builder()
                  .read(
                      new ByteArrayInputStream(message.getClassAd().getBytes(UTF_8)),
                      "job.class_ad");
          case KIND_NOT_SET ->
              throw invalid("There is no job. Set job.command, job.keyword or job.class_ad.");
        };
    new TreeMap<>(message.getAttributesMap())
        .forEach((name, value) -> job.set(name, Expr.parse(value)));
    return job.build();
  }

  static RequestClaimResponse grant(ClaimId id, ClassAd slot) {
    RequestClaimResponse.Builder grant =
        RequestClaimResponse.newBuilder()
            .setClaimId(id.reveal())
            .setPublicId(id.toString())
            .setSlot(slot.string("Name").orElse(""));
    // Not lines(): the ad holds the whole id of every claim on the slot.
    slot.toString()
        .lines()
        .map(line -> line.split("=", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> grant.putSlotAd(parts[0].strip(), parts[1].strip()));
    return grant.build();
  }

  static Claim claim(ClaimInfo info) {
    Claim.Builder claim =
        Claim.newBuilder()
            .setPublicId(info.id().toString())
            .setStartd(info.startd().toString())
            .setSlot(info.slot())
            .setOwner(info.owner())
            .setState(state(info.state()))
            .setJobId(info.jobId().orElse(""))
            .setJobKeyword(info.jobKeyword().orElse(""))
            .setProgram(info.program().orElse(""))
            .setClientMachine(info.clientMachine().orElse(""));
    if (info.state() != org.condorcod.ClaimState.GONE) {
      claim.setSince(Timestamp.newBuilder().setSeconds(info.since().getEpochSecond()));
    }
    return claim.build();
  }

  static ClaimResult result(Outcome outcome) {
    ClaimResult.Builder result = ClaimResult.newBuilder().setPublicId(outcome.id().toString());
    outcome
        .failure()
        .ifPresent(
            failure ->
                result
                    .getFailureBuilder()
                    .setReason(failure.reason().name())
                    .setMessage(failure.getMessage())
                    .addAllClaimsLeft(failure.claimsLeft()));
    return result.build();
  }

  private static Job.Builder command(Command command) {
    Job.Builder job =
        Job.command(command.getExecutable())
            .arguments(command.getArgumentsList())
            .environment(new TreeMap<>(command.getEnvironmentMap()));
    ifSet(command.getDirectory(), job::directory);
    ifSet(command.getInput(), job::input);
    ifSet(command.getOutput(), job::output);
    ifSet(command.getError(), job::error);
    ifSet(command.getUserLog(), job::userLog);
    return job;
  }

  private static void ifSet(String field, Consumer<String> setter) {
    if (!field.isEmpty()) {
      setter.accept(field);
    }
  }

  private static ClaimState state(org.condorcod.ClaimState state) {
    return switch (state) {
      case IDLE -> ClaimState.CLAIM_STATE_IDLE;
      case RUNNING -> ClaimState.CLAIM_STATE_RUNNING;
      case SUSPENDED -> ClaimState.CLAIM_STATE_SUSPENDED;
      case VACATING -> ClaimState.CLAIM_STATE_VACATING;
      case KILLING -> ClaimState.CLAIM_STATE_KILLING;
      case GONE -> ClaimState.CLAIM_STATE_GONE;
      case UNKNOWN -> ClaimState.CLAIM_STATE_UNSPECIFIED;
    };
  }

  static Duration duration(com.google.protobuf.Duration value, String field) {
    if (value.getSeconds() < 0 || value.getNanos() < 0 || value.getSeconds() > LONGEST_SECONDS) {
      throw invalid(field + " is negative or out of range. Give a duration such as \"60s\".");
    }
    return Duration.ofSeconds(value.getSeconds(), value.getNanos());
  }

  static Signal signal(org.condorcod.proto.cod.v1.Signal signal) {
    return switch (signal) {
      case SIGNAL_HUP -> Signal.HUP;
      case SIGNAL_INT -> Signal.INT;
      case SIGNAL_QUIT -> Signal.QUIT;
      case SIGNAL_KILL -> Signal.KILL;
      case SIGNAL_USR1 -> Signal.USR1;
      case SIGNAL_USR2 -> Signal.USR2;
      case SIGNAL_TERM -> Signal.TERM;
      case SIGNAL_UNSPECIFIED, UNRECOGNIZED ->
          throw invalid("signal is not one that the server knows. Give one such as SIGNAL_USR1.");
    };
  }

  private static CodException invalid(String message) {
    return new CodException(Reason.INVALID_ARGUMENT, message);
  }
}
