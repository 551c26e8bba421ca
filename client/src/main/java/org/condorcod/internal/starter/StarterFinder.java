package org.condorcod.internal.starter;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Polling;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.text.Log;
import org.jspecify.annotations.Nullable;

/**
 * Picks the starter of one of our jobs from some addresses, by the job's announcement. A starter
 * serves only its job's owner, and only the files that the job's ad names, so a wrong guess reads
 * nothing but the announcement of another job of ours. Thread-safe.
 */
public final class StarterFinder {
  private static final Log LOG = Log.of(StarterFinder.class);
  private static final int ANNOUNCEMENT_BYTES = 4096;
  private static final int MOST_FAILURES = 3;

  /** Another job's starter may hang, and must not use up our time. */
  private static final Duration LONGEST_PROBE = Duration.ofSeconds(5);

  private static final Duration JOB_CHECK_INTERVAL = Duration.ofMillis(200);

  /** A starter, and what its job has announced. */
  public record Found(StarterClient starter, Announcement announcement) {}

  /** Jobs that start together share their guesses, so each address is read only once. */
  private final BoundedCache<Announcement> announcements = new BoundedCache<>();

  /** The runs of startds whose starters serve no files. */
  private final BoundedCache<Boolean> refusing = new BoundedCache<>();

  /** Whether a starter of that claim's startd has said that it serves no files. */
  public boolean isRefusedAt(ClaimSnapshot claim) {
    return refusing.get(claim.startdRun()) != null;
  }

  /**
   * Waits for the job with that folder to announce itself. Empty if none of the addresses serves
   * it, or if it has ended.
   */
  public Optional<Found> find(
      StartdClient startd,
      ClaimSnapshot claim,
      List<DaemonAddress> addresses,
      String folder,
      BooleanSupplier jobIsAlive,
      Deadline deadline) {
    var search = new Search(startd, claim, folder, jobIsAlive, deadline);
    List<DaemonAddress> shuffled = new ArrayList<>(addresses);
    Collections.shuffle(shuffled);
    shuffled.forEach(address -> search.failures.put(address, 0));
    if (!Polling.until(deadline, search::isOver)) {
      throw startd.failure(
          Reason.TIMEOUT, "The job's starter did not get ready in time. See its StarterLog.cod.");
    }
    return Optional.ofNullable(search.found);
  }

  private final class Search {
    private final StartdClient startd;
    private final ClaimSnapshot claim;
    private final String folder;
    private final BooleanSupplier jobIsAlive;
    private final Deadline deadline;

    /** The addresses that may still be the right one, and how often each has failed. */
    private final Map<DaemonAddress, Integer> failures = new LinkedHashMap<>();

    private Deadline nextJobCheck = Deadline.after(JOB_CHECK_INTERVAL);
    private @Nullable Found found;

    Search(
        StartdClient startd,
        ClaimSnapshot claim,
        String folder,
        BooleanSupplier jobIsAlive,
        Deadline deadline) {
      this.startd = startd;
      this.claim = claim;
      this.folder = folder;
      this.jobIsAlive = jobIsAlive;
      this.deadline = deadline;
    }

    boolean isOver() {
      for (DaemonAddress address : List.copyOf(failures.keySet())) {
        var starter = new StarterClient(startd.connector(), address);
        Announcement said = announcementAt(starter).orElse(null);
        if (said != null && said.folder().equals(folder)) {
          found = new Found(starter, said);
          return true;
        } else if (said != null) {
          failures.remove(address);
        }
      }
      if (failures.isEmpty()) {
        return true;
      } else if (!nextJobCheck.expired()) {
        return false;
      }
      nextJobCheck = Deadline.after(JOB_CHECK_INTERVAL);
      return !jobIsAlive.getAsBoolean();
    }

    private Optional<Announcement> announcementAt(StarterClient starter) {
      // A port of its own can pass from one starter to the next, but a socket's name cannot.
      boolean unique = starter.address().sharedPortId().isPresent();
      Announcement known = unique ? announcements.get(starter.address().toString()) : null;
      if (known != null) {
        return Optional.of(known);
      }
      try {
        Optional<Announcement> said =
            starter
                .read(Announcement.FILE, 0, ANNOUNCEMENT_BYTES, deadline.atMost(LONGEST_PROBE))
                .flatMap(Announcement::parse);
        said.ifPresent(line -> announcements.put(starter.address().toString(), line));
        return said;
      } catch (CodException e) {
        LOG.debug(() -> "No announcement at " + starter.address() + ": " + e.getMessage());
        return isFinal(starter, e) ? Optional.of(Announcement.OTHER) : Optional.empty();
      }
    }

    /** A hang-up is how a starter refuses another user, but it can also be a broken connection. */
    private boolean isFinal(StarterClient starter, CodException failure) {
      if (failure.daemonMessage().orElse("").contains("ENABLE_PEEK_JOB")) {
        refusing.put(claim.startdRun(), true);
      }
      return switch (failure.reason()) {
        case CANCELLED -> throw failure;
        case TIMEOUT, CONNECTION_LOST, UNREACHABLE ->
            failures.merge(starter.address(), 1, Integer::sum) >= MOST_FAILURES;
        default -> true;
      };
    }
  }
}
