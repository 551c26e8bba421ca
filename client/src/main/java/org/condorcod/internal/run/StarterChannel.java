package org.condorcod.internal.run;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.run.RunProtocol.Order;
import org.condorcod.internal.run.RunProtocol.Outbound;
import org.condorcod.internal.run.RunProtocol.Topic;
import org.condorcod.internal.starter.Announcement;
import org.condorcod.internal.starter.StarterClient;

/** Reads a job's folder through its starter, and writes to it by SSH or by helper jobs. */
record StarterChannel(StarterClient starter, Announcement job, JobSender sender)
    implements JobChannel {
  private static final String FLAG_FILE = "/flag";

  /** The files that the job's ad must let the starter serve. */
  static List<String> servedFiles() {
    List<String> files = new ArrayList<>(List.of(StatusLog.FILE, JobSender.RECEIPT));
    for (Outbound stream : Outbound.values()) {
      files.addAll(List.of(stream.word() + ".0", stream.word() + ".1"));
    }
    for (Topic topic : Topic.values()) {
      files.addAll(List.of(topic.flag(0) + FLAG_FILE, topic.flag(1) + FLAG_FILE));
    }
    for (Order order : Order.values()) {
      files.add(order.word() + FLAG_FILE);
    }
    files.addAll(List.of(ProgramLease.FLAG + FLAG_FILE, SignalQueue.FLAG + FLAG_FILE));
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
  public boolean raise(String flag, Deadline deadline) {
    return job.readsRaiseFlags()
        && starter.read(pathOf(flag + FLAG_FILE), 0, 8, deadline).isPresent();
  }

  @Override
  public boolean tell(String file, String word) {
    return sender.tell(file, word);
  }

  @Override
  public void send(String file, byte[] bytes) {
    sender.send(file, bytes);
  }

  @Override
  public int pieceBytes() {
    return sender.pieceBytes();
  }

  @Override
  public void stopSending() {
    sender.closeSession();
  }

  @Override
  public void close() {
    sender.closeSession();
    starter.forget();
  }

  private String pathOf(String file) {
    return job.folder() + "/" + file;
  }
}
