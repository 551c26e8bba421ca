package org.condorcod.stub;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.condorcod.ClaimState;
import org.condorcod.CodClient;
import org.condorcod.Job;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.stub.internal.Configuration;
import org.condorcod.stub.internal.StubLimits;
import org.condorcod.stub.internal.Version;
import org.condorcod.stub.internal.security.Policy;
import org.condorcod.stub.internal.security.Tokens;
import org.condorcod.stub.internal.startd.Settings;
import org.condorcod.stub.internal.startd.Startd;
import org.jspecify.annotations.Nullable;

/**
 * A startd in miniature, which speaks HTCondor's own protocol and runs jobs as child processes.
 *
 * <pre>{@code
 * try (var stub = StubStartd.start(); var cod = stub.client().build()) {
 *   cod.request(ClaimRequest.on(Target.address(stub.address()))).release();
 * }
 * }</pre>
 *
 * <p>It listens on loopback, and serves only the user who started it (by FS) and the holders of its
 * tokens. Every job runs as that user, and needs a POSIX system. No job outlives the stub. All
 * methods are thread-safe; a bad argument is a {@link CodException} with INVALID_ARGUMENT.
 */
public final class StubStartd implements AutoCloseable {
  private static final Duration LONGEST_ADVANCE = Duration.ofDays(3650);

  private final Machine machine;

  private StubStartd(Machine machine) {
    this.machine = machine;
  }

  /** Starts a stub with the builder's defaults. It is ready when this returns. */
  public static StubStartd start() {
    return builder().start();
  }

  /** A builder for a current startd with no defects and two slots, on a free port. */
  public static Builder builder() {
    return new Builder();
  }

  /** The startd's full address. A restart does not change it. */
  public DaemonAddress address() {
    return DaemonAddress.parse(machine.daemons.startdAddress());
  }

  /** The {@code host:port} at which it acts as the collector of a one-machine pool. */
  public String collector() {
    return Listener.HOST + ":" + machine.daemons.port();
  }

  /** The name by which it knows the user who started it, without the domain. */
  public String user() {
    return machine.self;
  }

  /**
   * A builder for a client that acts as {@link #user()}, takes this stub for its pool, and reads no
   * configuration from outside. It authenticates by token; before version 9, by FS.
   */
  public CodClient.Builder client() {
    CodClient.Builder client =
        CodClient.builder()
            .environment(Map.of("CONDOR_CONFIG", "ONLY_ENV"))
            .setting("COLLECTOR_HOST", collector());
    return machine.settings.version().isBefore9() ? client : client.token(issueToken(user()));
  }

  /**
   * An IDTOKEN for that user, which works until this stub is closed. Its holder can run any command
   * as the user who started the stub.
   */
  public String issueToken(String user) {
    require(
        Tokens.isUserName(user),
        "A user's name is up to 64 letters, digits and . _ -, with no domain: not '" + user + "'.");
    return machine.tokens.issue(user);
  }

  /** The claims that it has now, oldest first. */
  public List<StubClaim> claims() {
    return machine.startd.claims().stream().map(StubStartd::describe).toList();
  }

  /**
   * Whether a batch job on that slot would be suspended now. The stub runs no batch jobs, but
   * follows the real rule: a COD job that starts or resumes suspends the batch job. It goes on when
   * a COD job ends or is suspended, and no other claim on the slot is running. A partitionable slot
   * has none to suspend.
   *
   * @param slot such as {@code "slot1"} or {@code "slot1@localhost"}
   */
  public boolean isBatchJobSuspended(String slot) {
    Optional<Boolean> suspended = machine.startd.isBatchJobSuspended(slot);
    require(suspended.isPresent(), "The stub has no slot '" + slot + "'.");
    return suspended.orElseThrow();
  }

  /**
   * The requests that it has read, oldest first. It keeps the latest 4 MiB, which is some thousands
   * of requests.
   */
  public List<RecordedRequest> requests() {
    return machine.history.requests();
  }

  /**
   * The log message of each crash that a request would have caused in a real startd. The stub
   * restarts after each.
   */
  public List<String> crashes() {
    return machine.history.crashes();
  }

  /** Adds a fault. If several match a connection, the oldest applies. */
  public void inject(Fault fault) {
    machine.faults.add(fault);
  }

  /** Turns a defect on. */
  public void inject(Defect defect) {
    machine.faults.add(defect);
  }

  /** Removes all faults and defects, and lets stalled connections go on. */
  public void clearFaults() {
    machine.faults.clear();
  }

  /** The time on its clock, which runs with real time. */
  public Instant now() {
    return machine.clock.instant();
  }

  /**
   * Puts its clock forward, by up to ten years. When this returns, idle claims whose lease has
   * ended are gone, and the jobs of the other expired claims are being killed, unless it has lost
   * them.
   */
  public void advance(Duration by) {
    require(
        !by.isNegative() && by.compareTo(LONGEST_ADVANCE) <= 0,
        "The clock goes forward only, by up to ten years at a time: not by " + by + ".");
    machine.startd.advance(by);
  }

  /** Drops every claim, job, connection and session of the startd, and takes a later start time. */
  public void restart() {
    machine.restart();
  }

  /** Stops listening, and kills every job. They are gone when this returns. */
  @Override
  public void close() {
    machine.stop();
  }

  @Override
  public String toString() {
    return "stub startd at " + address();
  }

  private static StubClaim describe(Startd.Snapshot claim) {
    return new StubClaim(
        ClaimId.parse(claim.id()),
        claim.slot(),
        claim.owner(),
        ClaimState.valueOf(claim.state().name()),
        claim.leaseEnd(),
        claim.starter().stream().flatMap(ProcessHandle::descendants).toList());
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new CodException(Reason.INVALID_ARGUMENT, otherwise);
    }
  }

  /** The stub's configuration. Not thread-safe. One builder can start many stubs. */
  public static final class Builder {
    private final ClassAd.Builder attributes = ClassAd.builder();
    private final Map<Integer, ClassAd> slotAttributes = new HashMap<>();
    private final Map<String, ClassAd> keywords = new HashMap<>();
    private final Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private Predicate<String> codUsers = user -> true;
    private @Nullable Set<String> accounts;
    private Version version = new Version(25, 14, 1);
    private int slots = 2;
    private int port;
    private boolean sharedPort;
    private Duration timeout = Duration.ofSeconds(20);
    private @Nullable Crypto negotiated;
    private @Nullable Crypto sessionInIds;

    private Builder() {}

    /** The number of slots, from 1 to 100,000. Each takes any number of claims. */
    public Builder slots(int count) {
      require(
          count >= 1 && count <= StubLimits.SLOTS,
          "A stub has from 1 to " + StubLimits.SLOTS + " slots, not " + count + ".");
      slots = count;
      return this;
    }

    /** The port on 127.0.0.1; 0 for any that is free. */
    public Builder port(int number) {
      require(number >= 0 && number <= 65_535, "A port is from 0 to 65535, not " + number + ".");
      port = number;
      return this;
    }

    /** Puts a shared port in front. A connection with no {@code sock=} then gets the collector. */
    public Builder sharedPort() {
      sharedPort = true;
      return this;
    }

    /**
     * The HTCondor version to report, {@code 25.14.1} by default. Before 9 it behaves as 8.8: only
     * FS, only 3DES or BLOWFISH, no ECDH, ids without {@code sock=}, Requirements checked on
     * activation, and no time for a job to vacate.
     */
    public Builder version(String number) {
      require(
          number.matches("[0-9]{1,3}(\\.[0-9]{1,3}){2}"),
          "A version is three numbers, such as 8.8.3: not '" + number + "'.");
      version = Version.parse(number);
      return this;
    }

    /** Sets an attribute of every slot, such as {@code OpSys} or {@code Machine}. */
    public Builder attribute(String name, Expr value) {
      attributes.set(name, value);
      return this;
    }

    /**
     * Sets an attribute of one slot, counted from 1. That makes unlike slots to try a placement on:
     * with other {@code Cpus}, partitionable, draining, busy with batch work, or on another {@code
     * Machine}.
     */
    public Builder slotAttribute(int slot, String name, Expr value) {
      ClassAd before = slotAttributes.getOrDefault(slot, ClassAd.builder().build());
      slotAttributes.put(slot, before.toBuilder().set(name, value).build());
      return this;
    }

    /** Defines the job that a client starts by this keyword, in any letter case. */
    public Builder keyword(String keyword, Job job) {
      keywords.put(keyword.toUpperCase(Locale.ROOT), job.ad());
      return this;
    }

    /**
     * Sets one of HTCondor's settings, which clients can then ask for. The stub itself obeys
     * ENABLE_PEEK_JOB, ENABLE_SSH_TO_JOB, STARTER_NESTED_SCRATCH and a keyword's empty {@code
     * _Universe}. It expands no macros.
     */
    public Builder setting(String name, String value) {
      require(
          name.matches("[\\w.]+"),
          "A setting's name has only letters, digits, _ and dots: not '" + name + "'.");
      require(value.indexOf('\0') < 0, "The value of " + name + " has a NUL character.");
      settings.put(name, value);
      return this;
    }

    /**
     * Acts as if the daemons ran as root on a machine with only these accounts. A job then starts
     * only if its ad names one: in User from 24.8 on, and in Owner before. It still runs as the
     * user who started the stub.
     */
    public Builder localAccounts(String... users) {
      accounts = Set.copyOf(List.of(users));
      return this;
    }

    /** Sets VALID_COD_USERS. Without it, whoever can authenticate may request a claim. */
    public Builder validCodUsers(String... users) {
      codUsers = Set.copyOf(List.of(users))::contains;
      return this;
    }

    /**
     * Offers only this cipher in the handshake, and requires what is turned on. Without it, every
     * cipher of its version is on offer, and encryption and integrity are required.
     */
    public Builder negotiate(Crypto crypto) {
      negotiated = crypto;
      return this;
    }

    /** Puts a session with this protection into each id. Whoever uses it acts as the owner. */
    public Builder sessionInIds(Crypto crypto) {
      sessionInIds = crypto;
      return this;
    }

    /** How long a client may take to send or read a message; 20 seconds by default. */
    public Builder timeout(Duration limit) {
      require(!limit.isNegative() && !limit.isZero(), "A timeout is positive, not " + limit + ".");
      timeout = limit;
      return this;
    }

    /** Starts a stub. It is ready when this returns. */
    public StubStartd start() {
      boolean old = version.isBefore9();
      for (Crypto crypto : new Crypto[] {negotiated, sessionInIds}) {
        require(
            !old || crypto == null || crypto.algorithm() != Cipher.AES,
            "HTCondor " + version + " has no AES. Choose BLOWFISH, 3DES or a later version.");
      }
      String banner = version.banner();
      List<Cipher> all =
          old ? List.of(Cipher.TRIPLE_DES, Cipher.BLOWFISH) : List.of(Cipher.values());
      Crypto only = negotiated;
      Policy policy =
          only == null
              ? new Policy(banner, old, all, true, true)
              : new Policy(
                  banner, old, List.of(only.algorithm()), only.encryption(), only.integrity());
      for (int slot : slotAttributes.keySet()) {
        require(
            slot >= 1 && slot <= slots,
            "There is no slot " + slot + ": the stub has " + slots + ".");
      }
      Settings startd =
          new Settings(
              version,
              new Configuration(defaultSettings(), settings),
              slots,
              attributes.build(),
              Map.copyOf(slotAttributes),
              Map.copyOf(keywords),
              codUsers,
              accounts,
              sessionInfo(old));
      try {
        Machine machine = new Machine(port, sharedPort, timeout, startd, policy, sessionInIds);
        machine.start();
        return new StubStartd(machine);
      } catch (IOException e) {
        throw new CodException(
            Reason.INVALID_ARGUMENT,
            "The stub cannot listen on %s:%s (%s). Choose another port, or 0 for any."
                .formatted(Listener.HOST, port, e.getMessage()),
            e);
      }
    }

    /** What a real startd's configuration would hold, given the other choices. */
    private Map<String, String> defaultSettings() {
      Map<String, String> defaults = new HashMap<>();
      defaults.put("UID_DOMAIN", Settings.DOMAIN);
      defaults.put("USE_SHARED_PORT", Boolean.toString(sharedPort));
      keywords.forEach(
          (keyword, job) -> {
            defaults.put(keyword + "_Iwd", "."); // The scratch folder, unless the job names one.
            for (String name : job.names()) {
              defaults.put(keyword + "_" + name, job.expr(name).orElseThrow().toString());
            }
            defaults.put(keyword + "_Universe", "vanilla");
          });
      return defaults;
    }

    private String sessionInfo(boolean old) {
      Crypto crypto = sessionInIds;
      if (crypto == null) {
        return "";
      }
      String modern =
          "CryptoMethodsList=\"%s\";ShortVersion=\"%s\";".formatted(crypto.cipher(), version);
      return "[CryptoMethods=\"%s\";Encryption=\"%s\";Integrity=\"%s\";%s]"
          .formatted(
              crypto.cipher(),
              crypto.encryption() ? "YES" : "NO",
              crypto.integrity() ? "YES" : "NO",
              old ? "" : modern);
    }
  }
}
