package org.condorcod.stub.internal.startd;

import org.condorcod.classad.ClassAd;

/** The ads that answer a CA_ command (classad_command_util.cpp). */
final class Replies {
  private final ClassAd envelope;

  Replies(String version) {
    envelope =
        ClassAd.builder()
            .set("MyType", "Reply")
            .set("TargetType", "Command")
            .set("CondorVersion", version)
            .set("CondorPlatform", Settings.PLATFORM)
            .build();
  }

  ClassAd success() {
    return envelope.toBuilder().set("Result", "Success").build();
  }

  ClassAd success(State last) {
    return success().toBuilder().set("LastClaimState", last.toString()).build();
  }

  ClassAd granted(ClassAd slot, String id) {
    return slot.toBuilder().setAll(success()).set("ClaimId", id).build();
  }

  ClassAd refused(Refusal refusal) {
    return envelope.toBuilder()
        .set("Result", refusal.result)
        .set("ErrorString", String.valueOf(refusal.getMessage()))
        .build();
  }
}
