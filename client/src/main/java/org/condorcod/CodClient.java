package org.condorcod;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.internal.claim.BulkCommands;
import org.condorcod.internal.claim.ClaimHandle;
import org.condorcod.internal.claim.Claims;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.control.JobControl;
import org.condorcod.internal.dispatch.Connector;
import org.condorcod.internal.doctor.Doctor;
import org.condorcod.internal.doctor.PoolDoctor;
import org.condorcod.internal.helper.HelperClaims;
import org.condorcod.internal.helper.HelperJobs;
import org.condorcod.internal.lease.Renewals;
import org.condorcod.internal.pool.ClaimLister;
import org.condorcod.internal.pool.ClaimRequester;
import org.condorcod.internal.pool.SlotFinder;
import org.condorcod.internal.run.DetachedJobs;
import org.condorcod.internal.run.ProgramRunner;
import org.condorcod.internal.run.WorkerPool;
import org.condorcod.internal.run.WorkerSupply;
import org.condorcod.internal.startd.CallSettings;
import org.condorcod.internal.startd.StartdDirectory;
import org.condorcod.internal.starter.StarterAddresses;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * Makes, finds and drives Computing On Demand claims.
 *
 * <pre>{@code
 * try (var cod = CodClient.create()) {
 *   cod.claim(ClaimId.parse(idFromAnotherProcess)).release();
 * }
 * }</pre>
 *
 * <p>A client is thread-safe, and worth sharing: it authenticates once to each startd. Every call
 * ends within the timeout, can be interrupted, and fails with {@link CodException} alone.
 */
public final class CodClient implements AutoCloseable {
  private final Config config;
  private final Connector connector;
  private final Renewals leases;
  private final StartdDirectory startds;
  private final ClaimRequester requester;
  private final SlotFinder slots;
  private final Claims claims;
  private final ProgramRunner runner;
  private final CallSettings settings;

  private CodClient(Config config, Connector connector, CallSettings settings) {
    this.config = config;
    this.connector = connector;
    this.leases = new Renewals();
    this.startds = new StartdDirectory(config, connector);
    this.requester = new ClaimRequester(startds);
    var helpers =
        new HelperJobs(new HelperClaims(startds, requester), new StarterAddresses(config));
    this.slots = new SlotFinder(startds, requester);
    this.claims = new Claims(startds, slots, new JobControl(helpers), leases);
    this.runner = new ProgramRunner(claims, helpers, leases.atStartds());
    this.settings = settings;
  }

  private CodClient(CodClient shared, CallSettings settings) {
    this.config = shared.config;
    this.connector = shared.connector;
    this.leases = shared.leases;
    this.startds = shared.startds;
    this.requester = shared.requester;
    this.slots = shared.slots;
    this.claims = shared.claims;
    this.runner = shared.runner;
    this.settings = settings;
  }

  /** A client with HTCondor's own configuration and credentials, if this machine has any. */
  public static CodClient create() {
    return builder().build();
  }

  /** A builder, for a client with settings of its own. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * This client with another timeout, for its calls and those of the claims that it returns. The
   * two share everything else, so closing either closes both.
   */
  public CodClient withTimeout(Duration timeout) {
    return new CodClient(this, settings.withTimeout(checked(timeout)));
  }

  /**
   * Claims a slot. If the reply is lost, the request is not sent again: the failure's {@code
   * claimsLeft()} names each claim that it may have made. See {@link ClaimId#leftBy}.
   */
  public Claim request(ClaimRequest request) {
    return wrap(claims.request(request, settings));
  }

  /**
   * Claims many slots in parallel, spread over the target's matching ones. If it gets too few, it
   * releases those and fails.
   */
  public List<Claim> request(ClaimRequest request, Spread spread) {
    return claims.request(request, spread, settings).stream().map(this::wrap).toList();
  }

  /**
   * The claim with this id, whichever process made it. The id may be in its public form, or lack
   * {@code sock=}. Nothing is sent until the first command.
   *
   * <p><b>Closing the handle releases the claim</b>, and ends its job. To look at a claim or renew
   * it for another process, leave the handle open or {@link Claim#detach()} it.
   */
  public Claim claim(ClaimId id) {
    return wrap(claims.withId(id, null, settings));
  }

  /**
   * The claim with this id, on a startd of this target. Only the target's daemons are dialled,
   * whatever address the id holds.
   */
  public Claim claim(ClaimId id, Target where) {
    return wrap(claims.withId(id, where, settings));
  }

  /**
   * The slots that match the request, in the order in which it would take them, with what a job
   * there would cost. It claims nothing. In a pool of more than 32 startds, this is what the
   * collector last heard.
   */
  public List<SlotInfo> slots(ClaimRequest request) {
    return slots.list(request, settings.deadline());
  }

  /** The COD claims that the query asks for. */
  public List<ClaimInfo> list(ClaimQuery query) {
    List<ClaimInfo> found = new ArrayList<>();
    list(query, found::add);
    return List.copyOf(found);
  }

  /** Hands each claim that the query asks for to the consumer as it comes, one at a time. */
  public void list(ClaimQuery query, Consumer<ClaimInfo> consumer) {
    lister(query).forEach(consumer);
  }

  /**
   * Releases the claims of {@code query.mine().direct()}, in parallel, each within a timeout of its
   * own. A failure on one claim does not stop the others.
   */
  public List<Outcome> releaseAll(ClaimQuery query, Vacate how) {
    List<ClaimHandle> found = new ArrayList<>();
    lister(query.mine().direct()).forEach(status -> found.add(claims.listed(status, settings)));
    return BulkCommands.release(found, how);
  }

  /**
   * Releases these claims in parallel, each within its own timeout, and gives an outcome for each
   * in the same order. A claim that is gone already is no failure.
   */
  public List<Outcome> releaseAll(List<Claim> claims, Vacate how) {
    return BulkCommands.release(handles(claims), how);
  }

  /** Suspends these claims' jobs in parallel, and gives an outcome for each in the same order. */
  public List<Outcome> suspendAll(List<Claim> claims) {
    return BulkCommands.forEach(handles(claims), claim -> claim.commands().suspend());
  }

  /** Resumes these claims' jobs in parallel, and gives an outcome for each in the same order. */
  public List<Outcome> resumeAll(List<Claim> claims) {
    return BulkCommands.forEach(handles(claims), claim -> claim.commands().resume());
  }

  /** Renews these claims' leases in parallel, and gives an outcome for each in the same order. */
  public List<Outcome> renewAll(List<Claim> claims) {
    return forEach(claims, Claim::renew);
  }

  /** Ends these claims' jobs in parallel, and gives an outcome for each in the same order. */
  public List<Outcome> deactivateAll(List<Claim> claims, Vacate how) {
    return forEach(claims, claim -> claim.deactivate(how));
  }

  /**
   * Does the action for each claim, on up to 64 threads, and gives an outcome for each in the same
   * order. A {@link CodException} is that claim's failure, and does not stop the others; any other
   * exception is thrown here once the actions under way have ended. An interrupt is passed on to
   * those, and claims that were not begun fail with {@code CANCELLED}.
   */
  public List<Outcome> forEach(List<Claim> claims, Consumer<Claim> action) {
    return BulkCommands.forEach(List.copyOf(claims), Claim::id, action);
  }

  /**
   * Claims a slot, runs the program there, renews the lease meanwhile, and releases the claim: also
   * on failure or interruption. The lease is a minute unless the request has one. The timeout
   * covers each step, but not the program.
   *
   * @return the program's exit status, or why there is none
   * @throws CodException if no slot could be claimed, or the thread was interrupted
   */
  public Outcome run(ClaimRequest request, Program program) {
    return run(request, Spread.of(1), program).get(0);
  }

  /** As {@link #run(ClaimRequest, Program)}, with a copy of the program on each of many claims. */
  public List<Outcome> run(ClaimRequest request, Spread spread, Program program) {
    return run(request, spread, program, copy -> {});
  }

  /**
   * As {@link #run(ClaimRequest, Spread, Program)}.
   *
   * @param started is given each copy once it runs, so that it can be signalled. It may be called
   *     on several threads at once, and must not block.
   */
  public List<Outcome> run(
      ClaimRequest request, Spread spread, Program program, Consumer<RunningProgram> started) {
    return runner.run(
        request, spread, program, settings, copy -> started.accept(new RunningProgram(copy)));
  }

  /**
   * Runs a copy of the program on each of these idle claims, as {@link Claim#start} does, and waits
   * for all. The claims are still held and idle afterwards, also after an interrupt.
   *
   * @return an outcome for each claim, in the same order
   */
  public List<Outcome> run(List<Claim> claims, Program program) {
    return run(claims, program, copy -> {});
  }

  /**
   * As {@link #run(List, Program)}.
   *
   * @param started as for {@link #run(ClaimRequest, Spread, Program, Consumer)}
   */
  public List<Outcome> run(List<Claim> claims, Program program, Consumer<RunningProgram> started) {
    return runner.run(handles(claims), program, copy -> started.accept(new RunningProgram(copy)));
  }

  /** As {@link #workers(ClaimRequest, Spread, WorkerOptions)}, with the default options. */
  public Workers workers(ClaimRequest request, Spread spread) {
    return workers(request, spread, WorkerOptions.create());
  }

  /**
   * Claims slots, and returns once they take tasks. Their leases are renewed until the workers are
   * closed; if this process dies, they end a lease later, which is a minute unless the request has
   * another. A lost worker is replaced by the same request when a task waits for it.
   */
  public Workers workers(ClaimRequest request, Spread spread, WorkerOptions options) {
    return new Workers(
        new WorkerPool(new WorkerSupply(claims, runner, request, options, settings), spread));
  }

  /**
   * Claims a slot, starts the program there, and returns once it runs. It then needs no client: its
   * output, status and files stay in a folder under its account's home on the execute machine,
   * until {@link #attach(ClaimId, Attachment)} fetches them. Its job ends when it does, or when the
   * lease runs out: after twelve hours, unless the request has another or the claim is renewed.
   *
   * @param program it cannot have input. Its downloads are fetched by {@code attach}
   * @throws CodException if the program did not start. The claim is then released
   */
  public ClaimId runDetached(ClaimRequest request, Program program) {
    return runDetached(request, Spread.of(1), program).get(0).orThrow().id();
  }

  /**
   * As {@link #runDetached(ClaimRequest, Program)}, with a copy on each of many claims.
   *
   * @return an outcome for each copy. One with a failure did not start, and its claim is released
   */
  public List<Outcome> runDetached(ClaimRequest request, Spread spread, Program program) {
    return new DetachedJobs(claims, runner).start(request, spread, program, settings);
  }

  /**
   * As {@link #runDetached(ClaimRequest, Spread, Program)}, on idle claims, which stay held also
   * after a failure. One whose {@link Claim#lease()} is unknown gets twelve hours. Closing a handle
   * still releases its claim, unless it is {@link Claim#detach() detached} too.
   */
  public List<Outcome> runDetached(List<Claim> claims, Program program) {
    return new DetachedJobs(this.claims, runner).start(handles(claims), program);
  }

  /**
   * Comes back to a detached job, from any process of the same user, also after its claim has gone.
   * After a failure to fetch, or an interrupt, the job and its folder are as they were.
   *
   * @return how the program ended, or why that could not be learned
   * @throws CodException if the thread was interrupted
   */
  public Outcome attach(ClaimId id, Attachment how) {
    return attach(List.of(claim(id)), how).get(0);
  }

  /**
   * As {@link #attach(ClaimId, Attachment)}, for the jobs of many claims. No folder is removed
   * unless the results of all have arrived.
   *
   * @return an outcome for each claim, in the same order
   */
  public List<Outcome> attach(List<Claim> claims, Attachment how) {
    return new DetachedJobs(this.claims, runner).attach(handles(claims), how.wanted, how.visit);
  }

  /**
   * Goes through configuration, route, authentication, identity, authorization and the known faults
   * and settings of the startd that a request for this target would go to, and says what to change.
   * It stops at the first step with a problem. It requests a claim with a short lease and releases
   * it, and runs no job.
   *
   * @throws CodException only if the thread is interrupted or the client closed
   */
  public List<Finding> diagnose(Target target) {
    return doctor(target).examine(false);
  }

  /**
   * As {@link #diagnose}, and then runs a brief job there. It reports the job's account, whether
   * its output comes back, and whether it can be suspended and resumed. The slot's batch job is
   * suspended meanwhile.
   */
  public List<Finding> diagnoseWithJob(Target target) {
    return doctor(target).examine(true);
  }

  /**
   * Does {@link #diagnose} for each machine that the pool's collector lists, in parallel, each
   * within a timeout of its own. A machine that cannot be reached has that as its problem.
   *
   * @param pool {@link Target#pool()}, perhaps {@link Target#inPool in another pool}
   * @return the findings for each machine, in the order of their names
   * @throws CodException if the collector cannot be asked, or lists no machine
   */
  public Map<String, List<Finding>> diagnoseEveryMachine(Target pool) {
    return new PoolDoctor(startds, this::diagnose).examineAll(pool, settings.deadline());
  }

  /** As {@link #diagnoseEveryMachine}, with {@link #diagnoseWithJob} for each machine. */
  public Map<String, List<Finding>> diagnoseEveryMachineWithJob(Target pool) {
    return new PoolDoctor(startds, this::diagnoseWithJob).examineAll(pool, settings.deadline());
  }

  /** The configured pool's collectors, as {@link Target#inPool} takes them. Empty if none. */
  public Optional<String> configuredPool() {
    return config.get("COLLECTOR_HOST").filter(hosts -> !hosts.isBlank());
  }

  /** Ends calls in flight and automatic renewal. It releases no claim. */
  @Override
  public void close() {
    leases.close();
    connector.close();
    runner.close();
  }

  private Claim wrap(ClaimHandle handle) {
    return new Claim(handle, runner);
  }

  private Doctor doctor(Target target) {
    return new Doctor(config, startds, requester, claims, runner, settings, target);
  }

  private ClaimLister lister(ClaimQuery query) {
    return new ClaimLister(startds, query, settings.deadline());
  }

  private static List<ClaimHandle> handles(List<Claim> claims) {
    return claims.stream().map(Claim::handle).toList();
  }

  private static Duration checked(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new CodException(Reason.INVALID_ARGUMENT, "A timeout must be longer than zero.");
    }
    return timeout;
  }

  /** The settings of a client. Not thread-safe. */
  public static final class Builder {
    private final Map<String, String> settings = new HashMap<>();
    private Map<String, String> environment = System.getenv();
    private @Nullable String token;
    private @Nullable Path sessionFolder;
    private @Nullable SecureRandom random;
    private Duration timeout = Duration.ofSeconds(30);
    private Duration grace = Duration.ofSeconds(10);
    private boolean signalJobs = true;

    private Builder() {}

    /**
     * Takes {@code CONDOR_CONFIG}, {@code _CONDOR_} variables and {@code HOME} from this map, not
     * from the process. {@code CONDOR_CONFIG=ONLY_ENV} keeps out all configuration files.
     */
    public Builder environment(Map<String, String> variables) {
      environment = Map.copyOf(variables);
      return this;
    }

    /** Overrides one setting of HTCondor's configuration, such as {@code COLLECTOR_HOST}. */
    public Builder setting(String name, String value) {
      settings.put(name, value);
      return this;
    }

    /** Authenticates with this IDTOKEN, and with nothing else. */
    public Builder token(String text) {
      token = text;
      return this;
    }

    /** Authenticates with the IDTOKEN in this file, which is read now, and with nothing else. */
    public Builder tokenFile(Path file) {
      return token(TextFile.read(file, Limits.CREDENTIAL_BYTES));
    }

    /** How long a call may take, from finding the startd to the last reply. 30 seconds if unset. */
    public Builder timeout(Duration limit) {
      timeout = checked(limit);
      return this;
    }

    /**
     * How long a job has between TERM and KILL. 10 seconds if unset; and never more than half the
     * timeout, so that the call can finish.
     */
    public Builder grace(Duration period) {
      if (period.isNegative()) {
        throw new CodException(Reason.INVALID_ARGUMENT, "A grace period cannot be negative.");
      }
      grace = period;
      return this;
    }

    /**
     * Whether to run helper jobs on second claims, which signal a job where its startd cannot, and
     * carry input and large uploads. On if unset. When off, what needs them fails with {@code
     * JOB_CONTROL_FAILED} and changes nothing, and a lease does not end a job that {@link
     * Claim#activate} started there.
     */
    public Builder signalJobs(boolean allowed) {
      signalJobs = allowed;
      return this;
    }

    /**
     * Keeps security sessions in this private folder, so that later processes need no handshake.
     */
    public Builder sessionFolder(Path folder) {
      sessionFolder = folder;
      return this;
    }

    /** Takes keys and nonces from this generator. A default {@link SecureRandom} if unset. */
    public Builder random(SecureRandom generator) {
      random = generator;
      return this;
    }

    /** Reads the configuration, and makes the client. It dials nothing. */
    public CodClient build() {
      Config config = Config.load(environment, settings);
      Connector connector = new Connector(config, token, sessionFolder, random);
      return new CodClient(config, connector, new CallSettings(timeout, grace, signalJobs));
    }
  }
}
