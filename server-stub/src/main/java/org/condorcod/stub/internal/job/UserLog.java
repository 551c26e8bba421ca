package org.condorcod.stub.internal.job;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Locale;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/** The events of one job, in the format of HTCondor's user log (condor_event.cpp). */
final class UserLog {
  private static final Log LOG = Log.of(UserLog.class);
  private static final String USAGE = "\t\tUsr 0 00:00:00, Sys 0 00:00:00  -  ";
  private static final String RUN_USAGE =
      USAGE + "Run Remote Usage\n" + USAGE + "Run Local Usage\n";
  private static final String RUN_BYTES =
      "\t0  -  Run Bytes Sent By Job\n\t0  -  Run Bytes Received By Job\n";

  private final @Nullable Path file;
  private final long cluster;
  private final long proc;
  private final InstantSource clock;

  /** With no file, events go nowhere. */
  UserLog(@Nullable Path file, ClassAd job, InstantSource clock) {
    this.file = file;
    this.cluster = job.integer("ClusterId").orElse(1);
    this.proc = job.integer("ProcId").orElse(0);
    this.clock = clock;
  }

  void executing(String host) {
    write(1, "Job executing on host: " + host + "\n");
  }

  void evicted() {
    write(4, "Job was evicted.\n\t(0) CPU times\n" + RUN_USAGE + RUN_BYTES);
  }

  void exited(int status) {
    terminated("\t(1) Normal termination (return value " + status + ")\n");
  }

  void killed(int signal) {
    terminated("\t(0) Abnormal termination (signal " + signal + ")\n\t(0) No core file\n");
  }

  void suspended(long processes) {
    write(10, "Job was suspended.\n\tNumber of processes actually suspended: " + processes + "\n");
  }

  void resumed() {
    write(11, "Job was unsuspended.\n");
  }

  void failed(String host, String why) {
    write(21, "Error from starter on " + host + ":\n\t" + why + "\n");
  }

  private void terminated(String how) {
    String usage = RUN_USAGE + RUN_USAGE.replace("Run", "Total");
    write(5, "Job terminated.\n" + how + usage + RUN_BYTES + RUN_BYTES.replace("Run", "Total"));
  }

  private void write(int code, String text) {
    if (file == null) {
      return;
    }
    var now = clock.instant().atZone(ZoneId.systemDefault());
    String head =
        String.format(Locale.ROOT, "%03d (%03d.%03d.000) %tF %<tT ", code, cluster, proc, now);
    try {
      Files.writeString(file, head + text + "...\n", CREATE, APPEND);
    } catch (IOException e) {
      LOG.debug(() -> "cannot write the user log: " + e);
    }
  }
}
