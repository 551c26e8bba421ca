package org.condorcod.internal.run;

import java.util.OptionalInt;
import org.condorcod.Job;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.transfer.UploadArchive;
import org.condorcod.internal.transfer.UploadList;
import org.jspecify.annotations.Nullable;

/** One copy's command and uploads, as far as they fit into the ad that starts its job. */
final class JobPayload {
  final byte[] command;

  /** The uploads' archive, if there is one and it fits. */
  private final byte @Nullable [] archive;

  private final boolean gzipped;
  private final boolean hasUploads;

  private final int adBytes;

  /** A job that cannot read its ad gets nothing in it. */
  JobPayload(RunPlan plan, int index, boolean canReadAd) {
    adBytes = canReadAd ? Script.PAYLOAD_BYTES : 0;
    command =
        plan.script.forCopy(plan.hasManyCopies() ? OptionalInt.of(index) : OptionalInt.empty());
    hasUploads = !plan.uploads.isEmpty();
    int room = adBytes - command.length;
    boolean mayFit = hasUploads && room > 0 && plan.uploads.bytes() <= room;
    byte[] plain = mayFit ? plain(plan.uploads, room) : null;
    // tar takes a kilobyte even for a tiny file, and most of that is zeros.
    gzipped = mayFit && plain == null;
    archive = gzipped ? UploadArchive.compressed(plan.uploads, room).orElse(null) : plain;
  }

  boolean commandIsInAd() {
    return command.length <= adBytes;
  }

  boolean uploadsAreInAd() {
    return !hasUploads || archive != null;
  }

  boolean isAllInAd() {
    return commandIsInAd() && uploadsAreInAd();
  }

  /** The job that runs the wrapper, with what fits and with word of what follows. */
  Job.Builder jobOf(Script wrapper) {
    String upload = !hasUploads ? "none" : archive == null ? "pieces" : gzipped ? "gzip" : "tar";
    Job.Builder job =
        wrapper.with("command", commandIsInAd() ? "ad" : "pieces").with("upload", upload).job();
    if (commandIsInAd()) {
      Script.carrying(job, "CondorCodCommand", command);
    }
    return archive == null ? job : Script.carrying(job, Script.DATA, archive);
  }

  private static byte @Nullable [] plain(UploadList uploads, int room) {
    try (var tar = new UploadArchive(uploads)) {
      byte[] bytes = tar.next(room);
      return tar.hasNext() ? null : bytes;
    }
  }
}
