package org.condorcod.internal.helper;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.condorcod.Job;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.concurrent.Retry;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.starter.Announcement;
import org.condorcod.internal.starter.StarterAddresses;
import org.condorcod.internal.starter.StarterClient;
import org.condorcod.internal.starter.StarterFinder;
import org.condorcod.internal.text.Log;

/**
 * The channel to a job: starts our scripts, hears their answers, and finds their starters. Callers
 * need not know whether that goes through a starter or by claim states. Thread-safe.
 */
public final class HelperJobs {
  private static final Log LOG = Log.of(HelperJobs.class);

  private static final String SEEN_FLAG = "seen-0/flag";
  private static final int DISMISS_ATTEMPTS = 3;

  private final HelperClaims claims;
  private final StarterAddresses addresses;
  private final StarterFinder finder = new StarterFinder();

  public HelperJobs(HelperClaims claims, StarterAddresses addresses) {
    this.claims = claims;
    this.addresses = addresses;
  }

  public HelperClaims claims() {
    return claims;
  }

  /** Runs a job that gives no answer, on a claim of its own, to its end. */
  public void run(HelperSite site, Job job, Deadline deadline) {
    claims.with(
        site,
        deadline,
        (helper, within) -> {
          helper.run(job, within);
          return true;
        });
  }

  /**
   * Starts a script that answers yes or no, and returns the answer. Any other answer is a failure.
   *
   * @param script makes the job, given the name of its folder
   */
  public boolean ask(
      HelperSite site,
      HelperClaim helper,
      Function<String, Job.Builder> script,
      Deadline deadline) {
    String folder = Script.newFolder();
    Optional<Announcement> said = startAndListen(site, helper, folder, script, deadline);
    if (said.isPresent()) {
      return isYes(site, said.get().word(), deadline);
    }
    long bits = new StateBits(claims, site, folder, deadline).read("answer", 2);
    helper.expectEnd();
    return isYes(site, bits == 1 ? "yes" : bits == 2 ? "no" : "failed", deadline);
  }

  /**
   * Starts a job that announces itself, on the site's own claim, and finds its starter. Empty if
   * the starter cannot be reached or serves no files, or if the job has ended.
   */
  public Optional<StarterFinder.Found> startAndFind(
      HelperSite site, String folder, Runnable activation, BooleanSupplier isAlive) {
    StartdClient startd = site.startd();
    String slot = site.claim().claim().slot();
    long before = addresses.processCount(startd, site.settings().deadline());
    activation.run();
    Deadline deadline = site.settings().deadline();
    Optional<StarterFinder.Found> found =
        guessStarter(site, slot, before, folder, isAlive, deadline);
    if (found.isPresent() || startersRefuse(site) || !isAlive.getAsBoolean()) {
      return found;
    }
    try {
      var bits = new StateBits(claims, site, folder, deadline);
      return addresses
          .compose(startd, site.claim(), slot, before, bits::ofAddress, deadline)
          .flatMap(at -> finder.find(startd, site.claim(), List.of(at), folder, isAlive, deadline));
    } catch (CodException e) {
      if (e.reason() != Reason.JOB_CONTROL_FAILED) {
        throw e;
      }
      LOG.debug(e::getMessage);
      return Optional.empty();
    }
  }

  /** Whether it is worth starting a job whose starter we then have to find and read from. */
  public boolean mayReachStarters(HelperSite site, Deadline deadline) {
    if (startersRefuse(site)) {
      return false;
    }
    // With no helper jobs, nothing could end a job that waits for us in vain.
    return site.obstacle().isEmpty()
        || (site.startd().address().sharedPortId().isPresent()
            && !site.startd()
                .setting("ENABLE_PEEK_JOB", deadline)
                .orElse("")
                .equalsIgnoreCase("false"));
  }

  /** The addresses that the starter of the site's job can have, the newest starters' first. */
  public Stream<DaemonAddress> possibleStarters(HelperSite site, Deadline deadline) {
    return addresses.recent(site.startd(), site.claim(), deadline);
  }

  /** The starter of the site's job, whoever started that. A helper job finds it. */
  public StarterClient starterOf(HelperSite site, Deadline deadline) {
    StartdClient startd = site.startd();
    String log = claims.settings(site, deadline).starterLog();
    Optional<DaemonAddress> address =
        claims.with(site, deadline, (helper, within) -> askForStarter(site, helper, log, within));
    return new StarterClient(
        startd.connector(),
        address.orElseThrow(
            () ->
                startd.failure(
                    Reason.UNSUPPORTED,
                    "Cannot find the address of the job's starter. The job's account must be able"
                        + " to see the starter's process; and, without a shared port, to read "
                        + log
                        + " on the execute machine.")));
  }

  private Optional<DaemonAddress> askForStarter(
      HelperSite site, HelperClaim helper, String log, Deadline deadline) {
    String folder = Script.newFolder();
    Function<String, Job.Builder> script =
        name ->
            Script.named("find-starter.sh")
                .with("folder", name)
                .with("own", helper.id().sequence())
                .with("claim", site.id().sequence())
                .with("key", Script.keyOf(site.id()))
                .with("log", log)
                .job()
                .userLog(".cod-own-log");
    Optional<Announcement> said = startAndListen(site, helper, folder, script, deadline);
    if (said.isPresent()) {
      return said.filter(answer -> answer.word().equals("yes"))
          .flatMap(answer -> addresses.translate(site.startd().address(), answer.detail()));
    }
    var bits = new StateBits(claims, site, folder, deadline);
    boolean found = bits.read("found", 2) == 1;
    String slot = site.claim().claim().slot();
    Optional<DaemonAddress> address =
        found
            ? addresses.compose(site.startd(), site.claim(), slot, -1, bits::ofAddress, deadline)
            : Optional.empty();
    Script receiver = Script.named("receive.sh").with("folder", folder).with("source", "ad");
    byte[] seen = "seen.told.0 1 0 1\n\n".getBytes(US_ASCII);
    run(site, Script.carrying(receiver.job(), Script.DATA, seen).build(), deadline);
    helper.expectEnd();
    return address;
  }

  /** The helper's announcement, if its starter serves it. Otherwise the helper is still waiting. */
  private Optional<Announcement> startAndListen(
      HelperSite site,
      HelperClaim helper,
      String folder,
      Function<String, Job.Builder> script,
      Deadline deadline) {
    StartdClient startd = site.startd();
    long before = startersRefuse(site) ? 0 : addresses.processCount(startd, deadline);
    helper.start(
        Script.serving(script.apply(folder), folder, List.of(SEEN_FLAG)).build(), deadline);
    StarterFinder.Found found =
        guessStarter(site, helper.slot(), before, folder, () -> helper.hasJob(deadline), deadline)
            .orElse(null);
    if (found != null) {
      dismiss(helper, found, deadline);
      return Optional.of(found.announcement());
    } else if (!helper.hasJob(deadline)) {
      throw claims.noAnswer(site, deadline);
    }
    return Optional.empty();
  }

  /** Looks for a new job's starter at the addresses that it is likely to have. */
  private Optional<StarterFinder.Found> guessStarter(
      HelperSite site,
      String slot,
      long before,
      String folder,
      BooleanSupplier isAlive,
      Deadline deadline) {
    if (startersRefuse(site)) {
      return Optional.empty();
    }
    StartdClient startd = site.startd();
    for (StarterAddresses.Guess guess :
        addresses.guess(startd, site.claim(), slot, before, deadline)) {
      Optional<StarterFinder.Found> found =
          finder.find(startd, site.claim(), guess.addresses().get(), folder, isAlive, deadline);
      if (found.isPresent()) {
        guess.confirm().run();
        return found;
      } else if (startersRefuse(site) || !isAlive.getAsBoolean()) {
        break;
      }
    }
    return Optional.empty();
  }

  /**
   * Tells the helper that its answer has been read: one that does not hear this may undo its work.
   * Where reads raise no flags, it undoes nothing, and its claim is dropped later.
   */
  private static void dismiss(HelperClaim helper, StarterFinder.Found found, Deadline deadline) {
    String flag = found.announcement().folder() + "/" + SEEN_FLAG;
    try {
      if (found.announcement().readsRaiseFlags()) {
        Retry.upTo(
            DISMISS_ATTEMPTS,
            deadline,
            within -> {
              try {
                found.starter().read(flag, 0, 8, within);
              } catch (CodException e) {
                if (helper.hasJob(deadline)) {
                  throw e;
                }
              }
            });
        helper.expectEnd();
      }
    } finally {
      found.starter().forget();
    }
  }

  private boolean startersRefuse(HelperSite site) {
    return finder.isRefusedAt(site.claim());
  }

  private boolean isYes(HelperSite site, String word, Deadline deadline) {
    if (!word.equals("yes") && !word.equals("no")) {
      throw claims.outOfReach(site, deadline);
    }
    return word.equals("yes");
  }
}
