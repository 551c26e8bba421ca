package org.condorcod.internal.startd;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimKind;
import org.condorcod.ClaimState;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.text.UserNames;
import org.jspecify.annotations.Nullable;

/**
 * A claim, as read from its slot's ad (claim.cpp, {@code publishCOD}).
 *
 * @param claim has the true state of the job
 * @param startdState the state that the startd shows, which can differ
 * @param standIns the claims of the stand-in jobs that keep this job's slot for it
 */
public record ClaimSnapshot(
    ClaimInfo claim,
    ClaimState startdState,
    ClaimKind kind,
    ClaimLabel label,
    List<ClaimId> standIns,
    ClassAd slot) {
  private static final Log LOG = Log.of(ClaimSnapshot.class);

  /** The attributes of a slot that every snapshot needs. */
  public static final String SLOT_ATTRIBUTES = "Name MyAddress MyCurrentTime CODClaims";

  /** By which the stub, or a fixed build through STARTD_ATTRS, says that it controls its jobs. */
  public static final String JOB_CONTROL_ATTRIBUTE = "CODJobControlWorks";

  private static final List<String> CLAIM_ATTRIBUTES =
      List.of(
          "ClaimId",
          "ClaimState",
          "EnteredCurrentState",
          "RemoteUser",
          "JobId",
          "JobKeyword",
          "ClientMachine",
          ClaimLabel.ATTRIBUTE);

  /** The attributes that describe the COD claim of that name, such as {@code COD3}. */
  public static String attributesOf(String name) {
    StringBuilder names = new StringBuilder();
    for (String suffix : CLAIM_ATTRIBUTES) {
      names.append(' ').append(name).append('_').append(suffix);
    }
    return names.toString();
  }

  public static List<String> codNames(ClassAd slot) {
    List<String> names = new ArrayList<>();
    var each = new StringTokenizer(slot.string("CODClaims").orElse(""), ", ");
    while (each.hasMoreTokens()) {
      names.add(each.nextToken());
    }
    return names;
  }

  /** Each COD claim that the ad describes. */
  public static List<ClaimSnapshot> allOn(ClassAd slot, DaemonAddress startd) {
    List<ClaimSnapshot> claims = new ArrayList<>();
    Map<String, List<ClaimInfo>> runningHelpers = new HashMap<>();
    for (String name : codNames(slot)) {
      ClaimSnapshot seen = ofCod(name, slot, startd);
      if (seen != null) {
        claims.add(seen);
        if (seen.isHelper() && seen.startdState == ClaimState.RUNNING) {
          runningHelpers
              .computeIfAbsent(seen.label.text(), label -> new ArrayList<>())
              .add(seen.claim);
        }
      }
    }
    claims.replaceAll(
        seen ->
            seen.withStandIns(
                runningHelpers.getOrDefault(ClaimLabel.standInFor(seen.claim.id()), List.of())));
    return claims;
  }

  /** A job that the startd shows as Suspended is running if its owner has a stand-in for it. */
  private ClaimSnapshot withStandIns(List<ClaimInfo> candidates) {
    ClaimInfo resumed = claim;
    List<ClaimId> ids = new ArrayList<>();
    for (ClaimInfo standIn : candidates) {
      if (startdState == ClaimState.SUSPENDED && standIn.owner().equals(claim.owner())) {
        resumed = runningLike(standIn);
        ids.add(standIn.id());
      }
    }
    return ids.isEmpty() ? this : new ClaimSnapshot(resumed, startdState, kind, label, ids, slot);
  }

  /** This claim, running since the other one started. */
  private ClaimInfo runningLike(ClaimInfo other) {
    ClaimInfo bare =
        ClaimInfo.of(
                claim.id(),
                claim.slot(),
                claim.owner(),
                ClaimState.RUNNING,
                other.since(),
                other.age())
            .withStartd(claim.startd());
    ClaimInfo running = claim.clientMachine().map(bare::withClientMachine).orElse(bare);
    return claim
        .jobId()
        .map(
            job ->
                running.withJob(job, claim.jobKeyword().orElse(null), claim.program().orElse(null)))
        .orElse(running);
  }

  /** The COD claim of that name, if the ad describes it. It does not look for stand-ins. */
  static @Nullable ClaimSnapshot ofCod(String name, ClassAd slot, DaemonAddress startd) {
    String text = slot.string(name + "_ClaimId").orElse(null);
    if (text == null) {
      return null;
    }
    ClaimId id;
    try {
      id = ClaimId.parse(text);
    } catch (CodException e) {
      LOG.warn("Skipping claim " + name + " of " + startd + ": " + e.getMessage());
      return null;
    }
    ClaimState shown = stateNamed(slot.string(name + "_ClaimState").orElse(""));
    Instant since = time(slot, name + "_EnteredCurrentState");
    Optional<String> job = slot.string(name + "_JobId");
    var claim =
        ClaimInfo.of(
                id,
                slot.string("Name").orElse(""),
                UserNames.withoutDomain(slot.string(name + "_RemoteUser").orElse("")),
                shown == ClaimState.IDLE && job.isPresent() ? ClaimState.RUNNING : shown,
                since,
                age(slot, since))
            .withStartd(startd);
    ClaimLabel label = ClaimLabel.of(name, slot);
    if (job.isPresent()) {
      claim =
          claim.withJob(
              job.get(),
              slot.string(name + "_JobKeyword").orElse(null),
              label.program().orElse(null));
    }
    claim = slot.string(name + "_ClientMachine").map(claim::withClientMachine).orElse(claim);
    return new ClaimSnapshot(claim, shown, ClaimKind.COD, label, List.of(), slot);
  }

  /** The slot's batch claim, whose state is the slot's Activity. */
  static ClaimSnapshot ofBatch(ClaimId id, ClassAd slot, DaemonAddress startd) {
    String activity = slot.string("Activity").orElse("");
    boolean busy = activity.equals("Busy") || activity.equals("Retiring");
    ClaimState state = busy ? ClaimState.RUNNING : stateNamed(activity);
    Instant since = time(slot, "EnteredCurrentActivity");

    var claim =
        ClaimInfo.of(
                id,
                slot.string("Name").orElse(""),
                UserNames.withoutDomain(slot.string("RemoteUser").orElse("")),
                state,
                since,
                age(slot, since))
            .withStartd(startd);
    if (state != ClaimState.IDLE) {
      claim = claim.withJob(slot.string("JobId").orElse("?"), null);
    }
    return new ClaimSnapshot(claim, state, ClaimKind.BATCH, new ClaimLabel(""), List.of(), slot);
  }

  /** The state that HTCondor spells this way. */
  private static ClaimState stateNamed(String text) {
    for (ClaimState state : ClaimState.values()) {
      if (state.toString().equalsIgnoreCase(text)) {
        return state;
      }
    }
    return ClaimState.UNKNOWN;
  }

  private static Duration age(ClassAd slot, Instant since) {
    Instant now = time(slot, "MyCurrentTime");
    return now.isAfter(since) ? Duration.between(since, now) : Duration.ZERO;
  }

  private static Instant time(ClassAd slot, String attribute) {
    long seconds = slot.integer(attribute).orElse(-1);
    boolean plausible = seconds >= 0 && seconds <= Instant.MAX.getEpochSecond();
    return plausible ? Instant.ofEpochSecond(seconds) : Instant.now();
  }

  /** The true state of the job. */
  public ClaimState state() {
    return claim.state();
  }

  /** Whether the job has been told to end, and has not ended yet. */
  public boolean isEnding() {
    return state() == ClaimState.VACATING || state() == ClaimState.KILLING;
  }

  /** Whether a plain resume has made the startd call this claim Idle while its job lives. */
  public boolean isFalselyIdle() {
    return startdState == ClaimState.IDLE && claim.hasJob();
  }

  /** Whether this is one of our second claims, which users are not shown. */
  public boolean isHelper() {
    return label.isHelper();
  }

  public boolean isOnDynamicSlot() {
    return slot.bool("DynamicSlot").orElse(false);
  }

  public CondorVersion version() {
    return CondorVersion.of(slot);
  }

  /** Names this run of the startd, for what is remembered about it. */
  public String startdRun() {
    return claim.startd() + "#" + claim.id().birthdate().getEpochSecond();
  }

  /** The slot's ad holds other claims' keys, and is left out. */
  @Override
  public String toString() {
    return claim.toString();
  }
}
