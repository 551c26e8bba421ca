package org.condorcod.internal.pool;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.condorcod.ClaimRequest;
import org.condorcod.internal.locate.Located;

/**
 * The slots that a request may still take, best first, with its own claims counted. Not
 * thread-safe.
 */
final class SlotQueue {
  private final int cpus;
  private final NavigableSet<Candidate> inOrder;
  private final Map<Located, Map<String, Candidate>> byStartd = new LinkedHashMap<>();

  /** The cores of our own claims, those that are still on their way included. */
  private final Map<Map.Entry<Located, String>, Long> booked = new HashMap<>();

  SlotQueue(ClaimRequest request) {
    cpus = request.cpus();
    inOrder = new TreeSet<>(Candidate.inOrderOfChoice(request));
  }

  Optional<Candidate> best() {
    return inOrder.isEmpty() ? Optional.empty() : Optional.of(inOrder.first());
  }

  List<Candidate> all() {
    return List.copyOf(inOrder);
  }

  boolean hasOtherThan(Located startd) {
    return byStartd.size() > (byStartd.containsKey(startd) ? 1 : 0);
  }

  /** What is known now of the same slot, unless it has been removed. */
  Optional<Candidate> current(Candidate earlier) {
    return Optional.ofNullable(
        byStartd.getOrDefault(earlier.startd(), Map.of()).get(earlier.slot().name()));
  }

  /** Adds the slot, or replaces what was known of it. */
  void put(Candidate candidate) {
    Candidate before =
        byStartd
            .computeIfAbsent(candidate.startd(), first -> new HashMap<>())
            .put(candidate.slot().name(), candidate);
    if (before != null) {
      inOrder.remove(before);
    }
    inOrder.add(candidate);
  }

  /** Takes these for all of the startd's slots. They may not show our latest claims yet. */
  void replace(Located startd, List<Candidate> slots) {
    remove(startd);
    for (Candidate each : slots) {
      long ours = booked.getOrDefault(keyOf(each), 0L);
      put(each.with(each.slot().withCodCpus(Math.max(each.slot().codCpus(), ours))));
    }
  }

  void remove(Located startd) {
    Map<String, Candidate> slots = byStartd.remove(startd);
    if (slots != null) {
      slots.values().forEach(inOrder::remove);
    }
  }

  void remove(Candidate candidate) {
    current(candidate).ifPresent(inOrder::remove);
    byStartd.computeIfPresent(
        candidate.startd(),
        (startd, slots) -> {
          slots.remove(candidate.slot().name());
          return slots.isEmpty() ? null : slots;
        });
  }

  /** Counts one more claim of ours on the slot. */
  void book(Candidate candidate) {
    add(candidate, cpus);
  }

  void cancel(Candidate candidate) {
    add(candidate, -cpus);
  }

  /** Whether the slot has COD claims that are not ours. */
  boolean hasOthersClaims(Candidate candidate) {
    return candidate.slot().codCpus() > booked.getOrDefault(keyOf(candidate), 0L);
  }

  /** Puts slots that are alike in a random order. */
  void shuffle() {
    all().forEach(each -> put(each.withLot(ThreadLocalRandom.current().nextInt())));
  }

  private static Map.Entry<Located, String> keyOf(Candidate candidate) {
    return Map.entry(candidate.startd(), candidate.slot().name());
  }

  private void add(Candidate candidate, long cores) {
    booked.merge(keyOf(candidate), cores, Long::sum);
    current(candidate)
        .ifPresent(
            now ->
                put(now.with(now.slot().withCodCpus(Math.max(0, now.slot().codCpus() + cores)))));
  }
}
