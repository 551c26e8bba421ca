package org.condorcod.internal.run;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.Job;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.helper.HelperSite;
import org.condorcod.internal.helper.Script;
import org.condorcod.internal.starter.Announcement;
import org.condorcod.internal.starter.StarterClient;

/** Reads a job's folder through its starter, and writes to it by helper jobs. */
record StarterChannel(StarterClient starter, Announcement job, HelperJobs helpers, HelperSite site)
    implements JobChannel {
  /** The files that the job's ad must let the starter serve. */
  static List<String> servedFiles() {
    List<String> files = new ArrayList<>(List.of("status", "go", "lease", "stop", "kill", "seen"));
    for (String stream : List.of("out", "err", "files")) {
      List.of(".0", ".1", ".read0", ".read1").forEach(suffix -> files.add(stream + suffix));
    }
    return files;
  }

  @Override
  public long[] sizes(List<String> files, Deadline deadline) {
    return starter
        .sizes(files.stream().map(this::pathOf).toList(), deadline)
        .orElseThrow(JobChannel::filesGone);
  }

  @Override
  public byte[] read(String file, long offset, int count, Deadline deadline) {
    return starter.read(pathOf(file), offset, count, deadline).orElseThrow(JobChannel::filesGone);
  }

  @Override
  public void raise(String flag, Deadline deadline) {
    if (job.readsRaiseFlags()) {
      starter.read(pathOf(flag), 0, 8, deadline); // A flag that has been removed counts as raised.
    } else {
      helpers.run(site, delivery("flag", flag).build(), deadline);
    }
  }

  @Override
  public boolean deliver(String file, byte[] bytes, Deadline deadline) {
    helpers.run(site, Script.carrying(delivery("file", file), bytes).build(), deadline);
    return false;
  }

  @Override
  public void close() {
    starter.forget();
  }

  private Job.Builder delivery(String kind, String name) {
    return Script.job("deliver.sh", HelperJobs.TITLE, job.folder(), kind, name);
  }

  private String pathOf(String file) {
    return job.folder() + "/" + file;
  }
}
