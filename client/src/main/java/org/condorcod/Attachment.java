package org.condorcod;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Objects;
import org.condorcod.internal.run.DetachedJobs.Visit;
import org.jspecify.annotations.Nullable;

/**
 * What {@link CodClient#attach(ClaimId, Attachment)} does with a detached job's output and files.
 * Immutable: each method returns a changed copy.
 */
public final class Attachment {
  /** It holds and checks the streams and the downloads. Its command is never run. */
  final Program wanted;

  final Visit visit;

  private Attachment(Program wanted, Visit visit) {
    this.wanted = wanted;
    this.visit = visit;
  }

  /**
   * Relays the output to this process's standard output and error, from its start to the job's end.
   * Then it fetches the downloads that the program named into this process's working folder,
   * removes the job's folder, and releases the claim.
   */
  public static Attachment create() {
    return new Attachment(Program.of("attach"), Visit.FETCH_AND_REMOVE);
  }

  /** As {@link Program#relayingTo}. */
  public Attachment relayingTo(OutputStream output, OutputStream errors) {
    return new Attachment(wanted.relayingTo(output, errors), visit);
  }

  /** As {@link Program#labelled}. */
  public Attachment labelled() {
    return new Attachment(wanted.labelled(), visit);
  }

  /** Also fetches this file or folder, as {@link Program#downloading} does. */
  public Attachment downloading(String path) {
    return new Attachment(wanted.downloading(path), visit);
  }

  /**
   * As {@link Program#downloadingInto}. Copies keep the index that they were started with. If the
   * jobs have none, or some the same, each has its place in the list instead.
   */
  public Attachment downloadingInto(Path folder) {
    return new Attachment(wanted.downloadingInto(folder), visit);
  }

  /** Tells the listener how the downloads progress. */
  public Attachment reportingTo(TransferListener listener) {
    return new Attachment(wanted.reportingTo(listener), visit);
  }

  /** Leaves the job's folder and the claim as they are. */
  public Attachment keeping() {
    return new Attachment(wanted, visit == Visit.LOOK ? visit : Visit.FETCH);
  }

  /**
   * Only relays the output so far: it waits for nothing, fetches nothing and removes nothing. The
   * outcome of a job that still runs has neither an exit status nor a failure.
   */
  public Attachment withoutFollowing() {
    return new Attachment(wanted, Visit.LOOK);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Attachment that && wanted.equals(that.wanted) && visit == that.visit;
  }

  @Override
  public int hashCode() {
    return Objects.hash(wanted, visit);
  }

  @Override
  public String toString() {
    return "Attachment[" + visit + "]";
  }
}
