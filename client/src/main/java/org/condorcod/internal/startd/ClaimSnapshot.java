package org.condorcod.internal.startd;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import org.condorcod.ClaimKind;
import org.condorcod.ClaimState;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** A claim, as read from its slot's ad (claim.cpp, {@code publishCOD}). */
public record ClaimSnapshot(ClaimStatus claim, ClaimKind kind, ClassAd slot) {
  private static final Log LOG = Log.of(ClaimSnapshot.class);

  /** The attributes of a slot that every snapshot needs. */
  public static final String SLOT_ATTRIBUTES = "Name MyAddress MyCurrentTime CODClaims";

  /** By which the stub, or a fixed build through STARTD_ATTRS, says that it controls its jobs. */
  public static final String JOB_CONTROL_ATTRIBUTE = "CODJobControlWorks";

  /** The attributes that describe the COD claim of that name, such as {@code COD3}. */
  public static String attributesOf(String name) {
    StringBuilder names = new StringBuilder();
    for (String suffix :
        List.of(
            "ClaimId", "ClaimState", "EnteredCurrentState", "RemoteUser", "JobId", "JobKeyword")) {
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

  /** The COD claim of that name, if the ad describes it. */
  public static @Nullable ClaimSnapshot ofCod(String name, ClassAd slot, DaemonAddress startd) {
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
    Instant since = time(slot, name + "_EnteredCurrentState");
    var claim =
        new ClaimStatus(
            id,
            startd,
            slot.string("Name").orElse(""),
            UserNames.withoutDomain(slot.string(name + "_RemoteUser").orElse("")),
            ClaimStatus.stateNamed(slot.string(name + "_ClaimState").orElse("")),
            since,
            age(slot, since),
            slot.string(name + "_JobId")
                .map(job -> new ClaimStatus.ActiveJob(job, slot.string(name + "_JobKeyword"))));
    return new ClaimSnapshot(claim, ClaimKind.COD, slot);
  }

  /** The slot's batch claim, whose state is the slot's Activity. */
  public static ClaimSnapshot ofBatch(ClaimId id, ClassAd slot, DaemonAddress startd) {
    String activity = slot.string("Activity").orElse("");
    boolean busy = activity.equals("Busy") || activity.equals("Retiring");
    ClaimState state = busy ? ClaimState.RUNNING : ClaimStatus.stateNamed(activity);
    Instant since = time(slot, "EnteredCurrentActivity");
    var job = new ClaimStatus.ActiveJob(slot.string("JobId").orElse("?"), Optional.empty());
    var claim =
        new ClaimStatus(
            id,
            startd,
            slot.string("Name").orElse(""),
            UserNames.withoutDomain(slot.string("RemoteUser").orElse("")),
            state,
            since,
            age(slot, since),
            state == ClaimState.IDLE ? Optional.empty() : Optional.of(job));
    return new ClaimSnapshot(claim, ClaimKind.BATCH, slot);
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

  public ClaimState state() {
    return claim.state();
  }

  public CondorVersion version() {
    return CondorVersion.parse(slot.string("CondorVersion").orElse(""));
  }
}
