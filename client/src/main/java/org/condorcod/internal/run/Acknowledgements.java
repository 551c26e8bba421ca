package org.condorcod.internal.run;

import java.util.EnumMap;
import java.util.Map;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.run.RunProtocol.Topic;

/**
 * Tells the wrapper that it may go on. A flag is the quickest way. If somebody else has been
 * reading the job's files, the wrapper says so, and then a message follows.
 */
final class Acknowledgements {
  private final JobChannel channel;
  private final StatusLog status;
  private final Map<Topic, Long> latest = new EnumMap<>(Topic.class);

  Acknowledgements(JobChannel channel, StatusLog status) {
    this.channel = channel;
    this.status = status;
  }

  void send(Topic topic, long number, Deadline deadline) {
    latest.put(topic, number);
    if (!channel.raise(topic.flag(number), deadline)
        && !channel.tell(topic.message(number), "yes")) {
      status.spoiled.put(topic, number);
    }
  }

  /** Sends again those that did not count. */
  void repeat(Deadline deadline) {
    for (Map.Entry<Topic, Long> sent : latest.entrySet()) {
      Topic topic = sent.getKey();
      Long number = sent.getValue();
      if (number.equals(status.spoiled.get(topic))
          && (channel.tell(topic.message(number), "yes")
              || channel.raise(topic.flag(number), deadline))) {
        status.spoiled.remove(topic);
      }
    }
  }
}
