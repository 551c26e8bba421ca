package org.condorcod.stress;

import java.util.List;
import java.util.function.Supplier;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.Target;
import org.condorcod.Vacate;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.stress.LibraryCall.Scene;
import org.condorcod.testing.Await;
import org.condorcod.testing.Processes;

/**
 * One user of a startd, for one trial at a time. So every claim of that user is that trial's doing,
 * however many others run beside it.
 */
final class Lane implements AutoCloseable {
  private final String address;
  private final Target startd;
  private final Supplier<CodClient.Builder> credentials;
  private final CodClient direct;
  private final String seconds = "600." + System.nanoTime();

  Lane(String address, Supplier<CodClient.Builder> credentials) {
    this.address = address;
    this.startd = Target.address(DaemonAddress.parse(address));
    this.credentials = credentials;
    this.direct = newClient();
  }

  Relay newRelay() {
    return new Relay(address);
  }

  CodClient newClient() {
    return credentials.get().timeout(Await.PATIENCE).build();
  }

  Job job() {
    return Job.command("/bin/sleep", seconds).build();
  }

  /** Returns the id of the scene's claim, or null. */
  ClaimId set(Scene scene) {
    if (scene == Scene.NO_CLAIM) {
      return null;
    }
    Claim claim = direct.request(ClaimRequest.on(startd));
    if (scene.hasJob()) {
      claim.activate(job());
      Await.until("the job", () -> !processes().isEmpty());
    }
    if (scene == Scene.STOPPED) {
      claim.suspend();
    }
    return claim.detach();
  }

  /** What has become of that claim. It waits for a job that the startd is still starting. */
  Scene scene(ClaimId id) {
    Await.until(
        "startd and processes to agree",
        () -> info(id).stream().anyMatch(Lane::hasJob) == !processes().isEmpty());
    List<ProcessHandle> job = processes();
    if (job.isEmpty()) {
      return info(id).isEmpty() ? Scene.NO_CLAIM : Scene.IDLE;
    }
    return Processes.isStopped(job.get(0)) ? Scene.STOPPED : Scene.RUNNING;
  }

  List<ClaimInfo> claims() {
    return direct.list(ClaimQuery.on(startd).mine());
  }

  void clear() {
    Await.until(
        "the jobs' end",
        () -> {
          processes().forEach(ProcessHandle::destroyForcibly);
          return claims().stream().noneMatch(Lane::hasJob);
        });
    direct.releaseAll(ClaimQuery.on(startd), Vacate.FAST);
  }

  private List<ClaimInfo> info(ClaimId id) {
    return claims().stream().filter(claim -> claim.id().equals(id)).toList();
  }

  private static boolean hasJob(ClaimInfo claim) {
    return claim.jobId().isPresent();
  }

  private List<ProcessHandle> processes() {
    return Processes.withMarker(seconds);
  }

  @Override
  public void close() {
    direct.close();
  }
}
