package org.condorcod.internal.startd;

import org.condorcod.ClaimState;
import org.condorcod.Vacate;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.ClaimId;

/** The commands that travel as an ad under CA_AUTH_CMD (dc_startd.cpp). */
public enum CaCommand {
  CA_REQUEST_CLAIM,
  CA_ACTIVATE_CLAIM,
  CA_SUSPEND_CLAIM,
  CA_RESUME_CLAIM,
  CA_RENEW_LEASE_FOR_CLAIM,
  CA_DEACTIVATE_CLAIM,
  CA_RELEASE_CLAIM;

  /** This command, with these attributes. They cannot pass for another command. */
  public ClassAd with(ClassAd.Builder attributes) {
    return attributes
        .set("MyType", "Command")
        .set("TargetType", "Reply")
        .set("Command", name())
        .build();
  }

  public ClassAd on(ClaimId id, ClassAd.Builder attributes) {
    return with(attributes.set("ClaimId", id.reveal()));
  }

  public ClassAd on(ClaimId id) {
    return on(id, ClassAd.builder());
  }

  public ClassAd on(ClaimId id, Vacate how) {
    return on(id, ClassAd.builder().set("VacateType", how == Vacate.FAST ? "FAST" : "GRACEFUL"));
  }

  /** The reply for a command that took effect with no reply from the startd. */
  public static ClassAd success() {
    return ClassAd.builder()
        .set("MyType", "Reply")
        .set("TargetType", "Command")
        .set("Result", "Success")
        .build();
  }

  /** That reply, saying what the claim did before the command. */
  public static ClassAd after(ClaimState before, ClassAd reply) {
    return reply.toBuilder().set("LastClaimState", before.toString()).build();
  }
}
