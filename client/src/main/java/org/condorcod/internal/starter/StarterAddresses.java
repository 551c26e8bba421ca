package org.condorcod.internal.starter;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.startd.ClaimSnapshot;
import org.condorcod.internal.startd.StartdClient;
import org.condorcod.internal.wire.Routes;

/**
 * Works out where a new starter listens, which no startd says. Behind a shared port its address is
 * the startd's with {@code sock=SLOT_PID_TAG_SEQUENCE} (shared_port_endpoint.cpp). HTCondor does
 * not promise this, so each guess has to be confirmed. Thread-safe.
 */
public final class StarterAddresses {
  /** Far more processes than a startd starts during one activation. */
  private static final int MOST_GUESSES = 256;

  private static final int MOST_RECENT = 4096;

  /** The field {@code route} is the port, and these two bits. */
  private static final int HAS_SOCK = 1 << 16;

  private static final int HAS_BROKER = 1 << 17;

  /** Each {@code $RANDOM_INTEGER} in a startd's settings makes its tag a later draw. */
  private static final int USUAL_DRAW = 2;

  private static final int LAST_DRAW = 12;

  /** Addresses with one tag. If one is right, {@code confirm} makes it the only tag to try. */
  public record Guess(Supplier<List<DaemonAddress>> addresses, Runnable confirm) {}

  /** How a startd names its starters. {@code shift} is the sequence less its process count. */
  private record Naming(long pid, int tag, long shift) {}

  private final Routes routes;
  private final BoundedCache<List<Naming>> namings = new BoundedCache<>();

  public StarterAddresses(Config config) {
    routes = new Routes(config);
  }

  /** How many processes the startd has started. 0 where that cannot help. */
  public long processCount(StartdClient startd, Deadline deadline) {
    return startd.address().sharedPortId().isEmpty() ? 0 : startd.processCount(deadline);
  }

  /**
   * The addresses that a starter on that slot can have, if it was started since the startd's
   * process count was {@code before}: the likeliest first. Empty if there is no way to guess.
   */
  public List<Guess> guess(
      StartdClient startd, ClaimSnapshot claim, String slot, long before, Deadline deadline) {
    List<Guess> guesses = new ArrayList<>();
    List<Naming> possible = namings(startd, claim, deadline);
    long after = possible.isEmpty() ? 0 : startd.processCount(deadline);
    for (Naming naming : possible) {
      Supplier<List<DaemonAddress>> addresses =
          () ->
              LongStream.rangeClosed(Math.max(before, after - MOST_GUESSES) + 1, after)
                  .mapToObj(
                      n -> named(startd, slot, naming.pid(), naming.tag(), n + naming.shift()))
                  .toList();
      guesses.add(new Guess(addresses, () -> namings.put(claim.startdRun(), List.of(naming))));
    }
    return guesses;
  }

  /** The addresses that the starters of the claim's slot have had lately, the newest first. */
  public Stream<DaemonAddress> recent(StartdClient startd, ClaimSnapshot claim, Deadline deadline) {
    long last = processCount(startd, deadline);
    String slot = claim.claim().slot();
    return namings(startd, claim, deadline).stream()
        .flatMap(
            naming ->
                LongStream.range(0, Math.min(last, MOST_RECENT))
                    .mapToObj(
                        back ->
                            named(
                                startd,
                                slot,
                                naming.pid(),
                                naming.tag(),
                                last - back + naming.shift())));
  }

  /**
   * The address of a starter, from numbers that its job can read.
   *
   * @param number gives a field of the address, as {@code bits.sh} names them
   * @param before as for {@link #guess}, to improve later guesses; negative if unknown
   */
  public Optional<DaemonAddress> compose(
      StartdClient startd,
      ClaimSnapshot claim,
      String slot,
      long before,
      Function<String, Long> number,
      Deadline deadline) {
    DaemonAddress address = startd.address();
    if (address.sharedPortId().isEmpty()) {
      long route = number.apply("route");
      Optional<String> sock =
          (route & HAS_SOCK) == 0
              ? Optional.empty()
              : Optional.of("starter_" + number.apply("pid") + "_" + hex(number.apply("tag")));
      Optional<Supplier<Long>> broker =
          (route & HAS_BROKER) == 0 ? Optional.empty() : Optional.of(() -> number.apply("broker"));
      return Optional.of(beside(address, route & 0xFFFF, sock, broker));
    }
    List<Naming> possible = namings(startd, claim, deadline);
    if (possible.isEmpty()) {
      return Optional.empty();
    }
    Naming naming = possible.get(0);
    int tag = number.apply("startd-tag").intValue();
    long sequence = number.apply("sequence");
    if (before >= 0) {
      namings.put(claim.startdRun(), List.of(new Naming(naming.pid(), tag, sequence - before - 1)));
    }
    return Optional.of(named(startd, slot, naming.pid(), tag, sequence));
  }

  /** The startd's address, changed to lead to the starter whose own address is this text. */
  public Optional<DaemonAddress> translate(DaemonAddress startd, String starter) {
    DaemonAddress own = DaemonAddress.parse(starter);
    if (startd.sharedPortId().isPresent()) {
      return own.sharedPortId().map(name -> withSock(startd, name));
    }
    Optional<Supplier<Long>> broker =
        own.brokers().stream()
            .findFirst()
            .map(contact -> contact.substring(contact.lastIndexOf('#') + 1))
            .filter(number -> number.matches("[0-9]{1,18}"))
            .map(number -> () -> Long.parseLong(number));
    return Optional.of(beside(startd, own.port(), own.sharedPortId(), broker));
  }

  /**
   * A starter with a route of its own. We keep the startd's host, by which we reach the machine.
   */
  private DaemonAddress beside(
      DaemonAddress startd, long port, Optional<String> sock, Optional<Supplier<Long>> broker) {
    DaemonAddress address =
        broker.isPresent() && routes.direct(startd).isEmpty()
            ? withBrokerNumber(startd, broker.get().get())
            : withPort(startd, port);
    return sock.map(address::withSharedPortId).orElse(address);
  }

  private List<Naming> namings(StartdClient startd, ClaimSnapshot claim, Deadline deadline) {
    List<Naming> possible = namings.get(claim.startdRun());
    if (possible == null && startd.address().sharedPortId().isPresent()) {
      String text = startd.setting("PID", deadline).orElse("");
      if (text.matches("[0-9]{1,10}")) {
        long pid = Long.parseLong(text);
        possible =
            IntStream.rangeClosed(USUAL_DRAW, LAST_DRAW)
                .mapToObj(draw -> new Naming(pid, tagFor(pid, draw), 0))
                .toList();
        namings.put(claim.startdRun(), possible);
      }
    }
    return possible == null ? List.of() : possible;
  }

  /** The tag is that draw of {@code drand48} after {@code srand48(pid)}, scaled to 16 bits. */
  static int tagFor(long pid, int draws) {
    long state = (pid << 16) | 0x330E;
    for (int draw = 0; draw < draws; draw++) {
      state = (state * 0x5DEECE66DL + 0xB) & ((1L << 48) - 1);
    }
    return (int) ((float) Math.scalb((double) state, -48) * 65536f) & 0xFFFF;
  }

  private static DaemonAddress named(
      StartdClient startd, String slot, long pid, int tag, long sequence) {
    // The only slot of a machine can have the machine's name alone.
    String prefix = slot.substring(0, Math.max(0, slot.indexOf('@'))).toLowerCase(Locale.ROOT);
    return withSock(
        startd.address(),
        (prefix.matches("[\\w.-]*[0-9]") ? prefix : "slot1")
            + ("_" + pid + "_" + hex(tag) + "_" + sequence));
  }

  private static String hex(long tag) {
    return HexFormat.of().toHexDigits((short) tag);
  }

  /** The name also stands in a private address, with its "=" escaped. */
  private static DaemonAddress withSock(DaemonAddress startd, String name) {
    String escaped =
        "(?i)(PrivAddr=[^&;>]*sock(?:=|%3d))" + Pattern.quote(startd.sharedPortId().orElse(""));
    return DaemonAddress.parse(
        startd.withSharedPortId(name).toString().replaceFirst(escaped, "$1" + name));
  }

  /** The port stands after each of the daemon's hosts, but a broker's port is its own. */
  private static DaemonAddress withPort(DaemonAddress startd, long port) {
    String text = startd.toString().replaceFirst("CCBID=[^&;>]*[&;]?", "").replace("&>", ">");
    return DaemonAddress.parse(
        text.replaceAll("(?<=[:-]|%3[aA])" + startd.port() + "(?=[?+&;>%])", Long.toString(port)));
  }

  /** Keeps only the first broker, since the starter has another number at each. */
  private static DaemonAddress withBrokerNumber(DaemonAddress startd, long number) {
    return DaemonAddress.parse(
        startd.toString().replaceFirst("(CCBID=[^#]*(?:#[0-9]+)*)#[0-9]+[^&;>]*", "$1#" + number));
  }
}
