package org.condorcod;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** A claim, as read from its slot's ad (claim.cpp, {@code publishCOD}). */
record Sighting(ClaimInfo claim, ClaimKind kind, ClassAd slot) {
  private static final Log LOG = Log.of(Sighting.class);

  /** The attributes of a slot that any claim's sighting needs. */
  static final String SLOT_ATTRIBUTES = "Name MyAddress MyCurrentTime CODClaims";

  /** The attributes that describe the COD claim of that name, such as {@code COD3}. */
  static String attributesOf(String name) {
    StringBuilder names = new StringBuilder();
    for (String suffix :
        List.of(
            "ClaimId", "ClaimState", "EnteredCurrentState", "RemoteUser", "JobId", "JobKeyword")) {
      names.append(' ').append(name).append('_').append(suffix);
    }
    return names.toString();
  }

  static List<String> codNames(ClassAd slot) {
    List<String> names = new ArrayList<>();
    var each = new StringTokenizer(slot.string("CODClaims").orElse(""), ", ");
    while (each.hasMoreTokens()) {
      names.add(each.nextToken());
    }
    return names;
  }

  /** The COD claim of that name, if the ad describes it. */
  static @Nullable Sighting ofCod(String name, ClassAd slot, DaemonAddress startd) {
    String text = slot.string(name + "_ClaimId").orElse(null);
    if (text == null) {
      return null;
    }
    ClaimId id;
    try {
      id = ClaimId.parse(text);
    } catch (CodException e) {
      LOG.warn("Passing over claim " + name + " of " + startd + ": " + e.getMessage());
      return null;
    }
    String keyword = slot.string(name + "_JobKeyword").orElse(null);
    var claim =
        new ClaimInfo(
            id,
            place(slot, startd),
            withoutDomain(slot.string(name + "_RemoteUser").orElse("")),
            ClaimState.spelled(slot.string(name + "_ClaimState").orElse("")),
            time(slot, name + "_EnteredCurrentState"),
            slot.string(name + "_JobId")
                .map(job -> new ClaimInfo.Activation(job, keyword))
                .orElse(null));
    return new Sighting(claim, ClaimKind.COD, slot);
  }

  /** The slot's batch claim, whose state is the slot's Activity. */
  static Sighting ofBatch(ClaimId id, ClassAd slot, DaemonAddress startd) {
    String activity = slot.string("Activity").orElse("");
    boolean busy = activity.equals("Busy") || activity.equals("Retiring");
    ClaimState state = busy ? ClaimState.RUNNING : ClaimState.spelled(activity);
    var claim =
        new ClaimInfo(
            id,
            place(slot, startd),
            withoutDomain(slot.string("RemoteUser").orElse("")),
            state,
            time(slot, "EnteredCurrentActivity"),
            state == ClaimState.IDLE
                ? null
                : new ClaimInfo.Activation(slot.string("JobId").orElse("?"), null));
    return new Sighting(claim, ClaimKind.BATCH, slot);
  }

  static String withoutDomain(String user) {
    int at = user.lastIndexOf('@');
    return at < 0 ? user : user.substring(0, at);
  }

  private static ClaimInfo.Place place(ClassAd slot, DaemonAddress startd) {
    return new ClaimInfo.Place(startd, slot.string("Name").orElse(""), time(slot, "MyCurrentTime"));
  }

  private static Instant time(ClassAd slot, String attribute) {
    long seconds = slot.integer(attribute).orElse(-1);
    boolean plausible = seconds >= 0 && seconds <= Instant.MAX.getEpochSecond();
    return plausible ? Instant.ofEpochSecond(seconds) : Instant.now();
  }

  ClaimState state() {
    return claim.state();
  }

  CondorVersion version() {
    return CondorVersion.parse(slot.string("CondorVersion").orElse(""));
  }
}
