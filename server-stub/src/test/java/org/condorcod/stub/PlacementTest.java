package org.condorcod.stub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.condorcod.BatchImpact;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Outcome;
import org.condorcod.Program;
import org.condorcod.RunningProgram;
import org.condorcod.SlotInfo;
import org.condorcod.Spread;
import org.condorcod.Target;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.testing.Await;
import org.condorcod.testing.Warnings;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Which slots requests take, in a pool of unlike machines. */
class PlacementTest {
  private static final ClaimRequest ANY = ClaimRequest.on(Target.pool());

  private final StubStartd.Builder pool = StubStartd.builder().sharedPort();
  private int slots;
  private @AutoClose StubStartd stub;
  private @AutoClose CodClient cod;

  private void slot(String machine, String attributes) {
    ClassAd ad = ClassAd.parse("[Machine = \"" + machine + "\"; " + attributes + "]");
    slots++;
    ad.names().forEach(name -> pool.slotAttribute(slots, name, ad.expr(name).orElseThrow()));
  }

  private void idle(String machine) {
    slot(machine, "Cpus = 1");
  }

  private void busy(String machine) {
    slot(machine, "State = \"Claimed\"; Activity = \"Busy\"; RemoteUser = \"carol@stub.test\"");
  }

  private void partitionable(String machine, int free, int cores) {
    String users = String.join(",", Collections.nCopies(cores - free, "\"dave@stub.test\""));
    slot(
        machine,
        "PartitionableSlot = true; Cpus = "
            + free
            + "; TotalSlotCpus = "
            + cores
            + "; ChildRemoteUser = {"
            + users
            + "}");
  }

  private void start() {
    stub = pool.slots(slots).start();
    cod = client();
  }

  private CodClient client() {
    return stub.client().timeout(Await.PATIENCE).build();
  }

  private static String machineOf(Claim claim) {
    return claim.grant().orElseThrow().string("Machine").orElseThrow();
  }

  private List<String> claimedMachines() {
    return stub.claims().stream()
        .map(claim -> claim.slot().replaceFirst(".*@", ""))
        .sorted()
        .toList();
  }

  private long sent(String command) {
    return stub.requests().stream().filter(each -> each.command().equals(command)).count();
  }

  private void unlikeMachines() {
    slot("drained", "State = \"Drained\"; Draining = true");
    partitionable("full", 0, 4);
    slot(
        "full",
        "DynamicSlot = true; State = \"Claimed\"; Activity = \"Busy\"; RemoteUser = \"dave@stub.test\"");
    busy("busy");
    partitionable("small", 2, 2);
    partitionable("large", 3, 4);
    idle("idle");
    start();
  }

  @Test
  void listsSlotsByWhatTheyCost() {
    unlikeMachines();
    assertThat(cod.slots(ANY))
        .extracting(
            SlotInfo::name,
            SlotInfo::freeCpus,
            SlotInfo::impact,
            SlotInfo::batchUsers,
            SlotInfo::isDraining)
        .containsExactly(
            tuple("slot7@idle", 1, BatchImpact.NONE, List.of(), false),
            tuple("slot6@large", 3, BatchImpact.CLOSES_MACHINE, List.of(), false),
            tuple("slot5@small", 2, BatchImpact.CLOSES_MACHINE, List.of(), false),
            tuple("slot4@busy", 0, BatchImpact.SUSPENDS_JOB, List.of("carol"), false),
            tuple("slot2@full", 0, BatchImpact.CROWDS_JOBS, List.of("dave"), false),
            tuple("slot3@full", 0, BatchImpact.SUSPENDS_JOB, List.of("dave"), false),
            tuple("slot1@drained", 1, BatchImpact.NONE, List.of(), true));
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void eachRequestTakesTheFirstSlotOfTheList() {
    unlikeMachines();
    List<String> taken = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      String first = cod.slots(ANY).get(0).machine();
      taken.add(machineOf(cod.request(ANY)));
      assertThat(taken).endsWith(first);
    }
    assertThat(taken)
        .containsExactly("idle", "large", "large", "large", "small", "small", "busy", "large");
  }

  @Test
  void manyClaimsCloseNoMoreMachinesThanTheyNeed() {
    unlikeMachines();
    cod.request(ANY, Spread.of(4));
    assertThat(claimedMachines()).containsExactly("idle", "large", "large", "large");
    assertThat(sent("CA_REQUEST_CLAIM")).isEqualTo(4);
  }

  @Test
  void clientsThatAskAtOnceGetACoreEach() {
    IntStream.range(0, 12).forEach(i -> idle("e" + i));
    busy("busy");
    start();
    var ready = new java.util.concurrent.Phaser(12);
    List<CompletableFuture<Void>> clients =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    CompletableFuture.runAsync(
                        () -> {
                          try (CodClient own = client()) {
                            own.slots(ANY);
                            ready.arriveAndAwaitAdvance();
                            own.request(ANY).detach();
                          }
                        },
                        task -> new Thread(task).start()))
            .toList();
    clients.forEach(CompletableFuture::join);
    assertThat(claimedMachines()).hasSize(12).doesNotHaveDuplicates().doesNotContain("busy");
  }

  @Test
  void aClaimThatLosesARaceMovesOn() {
    idle("a");
    idle("b");
    start();
    stub.inject(Fault.stall(Fault.Phase.REQUEST).on("CA_REQUEST_CLAIM").times(1));
    var late = CompletableFuture.supplyAsync(() -> cod.request(ANY));
    Await.until("the first request to arrive", () -> sent("CA_REQUEST_CLAIM") == 1);
    try (CodClient other = client()) {
      assertThat(machineOf(other.request(ANY))).isEqualTo("a");
    }
    stub.clearFaults();
    assertThat(machineOf(late.join())).isEqualTo("b");
    assertThat(claimedMachines()).containsExactly("a", "b");
  }

  @Test
  void freeOnlyFailsRatherThanDisturb() {
    busy("busy");
    partitionable("half", 2, 4);
    start();
    assertThat(cod.slots(ANY.freeOnly())).extracting(SlotInfo::machine).containsExactly("half");
    for (Runnable tooMuch :
        List.<Runnable>of(
            () -> cod.request(ANY.freeOnly(), Spread.of(3)),
            () -> cod.request(ANY.freeOnly().withCpus(3)))) {
      assertThat(assertThrows(CodException.class, tooMuch::run).reason())
          .isEqualTo(Reason.NO_MATCHING_SLOT);
      assertThat(stub.claims()).isEmpty();
    }
    assertThat(cod.request(ANY.freeOnly(), Spread.of(3).atLeast(1))).hasSize(2);
  }

  @Test
  void rankDecidesAmongFreeSlots() {
    slot("slow", "Mips = 1; Speed = Mips * 2");
    slot("fast", "Mips = 9; Speed = Mips * 2");
    slot("odd", "Speed = \"high\"");
    slot("busy", "Speed = 99; State = \"Claimed\"");
    start();
    ClaimRequest ranked = ANY.rankedBy(Expr.parse("TARGET.Speed"));
    assertThat(cod.slots(ranked))
        .extracting(SlotInfo::machine)
        .containsExactly("fast", "slow", "odd", "busy");
    assertThat(machineOf(cod.request(ANY.rankedBy(Expr.parse("Machine == \"odd\"")))))
        .isEqualTo("odd");
    cod.request(ranked, Spread.of(7));
    assertThat(claimedMachines())
        .containsExactly("busy", "busy", "fast", "fast", "odd", "odd", "slow", "slow");
  }

  @Test
  void aClaimCountsForItsCoresForEveryClient() {
    partitionable("large", 8, 8);
    start();
    Claim claim = cod.request(ANY.withCpus(5));
    try (CodClient other = client();
        var sleeper = new Sleeper()) {
      assertThat(cod.slots(ANY).get(0).freeCpus()).isEqualTo(3);
      assertThat(other.slots(ANY).get(0).freeCpus()).isEqualTo(3);
      other.claim(claim.id()).activate(sleeper.job());
      assertThat(other.slots(ANY).get(0).freeCpus()).isEqualTo(3);
      assertThat(other.slots(ClaimRequest.on(Target.address(stub.address()))).get(0).freeCpus())
          .isEqualTo(3);
      assertThat(stub.isBatchJobSuspended("slot1")).isFalse();
    }
  }

  @Test
  void aNamedStartdGivesItsFreeCoresBeforeItsBusySlot() {
    slot("one", "Cpus = 2");
    busy("one");
    start();
    ClaimRequest there = ClaimRequest.on(Target.address(stub.address()));
    cod.request(there);
    assertThat(stub.requests()).hasSize(1);
    cod.request(there);
    assertThat(stub.claims()).extracting(StubClaim::slot).containsExactly("slot1@one", "slot1@one");
  }

  @Test
  void aNamedSlotIsObeyedAndADrainingOneBringsAWarning() {
    unlikeMachines();
    assertThat(machineOf(cod.request(ClaimRequest.on(Target.name("slot4@busy")))))
        .isEqualTo("busy");
    assertThat(
            Warnings.during(() -> cod.request(ANY.requiring(Expr.parse("Draining")), Spread.of(2))))
        .singleElement()
        .asString()
        .startsWith("drained is draining");
  }

  @Test
  void thisMachineStillComesFirstForAPlainRequest() {
    idle("other");
    busy("localhost");
    start();
    assertThat(machineOf(cod.request(ANY))).isEqualTo("localhost");
    assertThat(machineOf(cod.request(ANY.freeOnly()))).isEqualTo("other");
  }

  @Test
  void everyMachineRunsOneLabelledCopyOrIsNamed() {
    idle("b");
    idle("b");
    idle("a");
    busy("c");
    start();
    var output = new ByteArrayOutputStream();
    List<String> missed = new ArrayList<>();
    List<SlotInfo> reported = new ArrayList<>();
    Program program =
        Program.of("sh", "-c", "echo $CONDOR_COD_INDEX; echo; printf end")
            .inScratchFolder()
            .relayingTo(output, output)
            .labelled()
            .reportingSlotsTo(reported::addAll);

    cod.run(
            ANY.freeOnly(),
            Spread.everyMachine((machine, why) -> missed.add(machine + " " + why.reason())),
            program)
        .forEach(Outcome::orThrow);

    assertThat(output.toString(UTF_8).lines())
        .containsExactlyInAnyOrder(
            "slot3@a: 0", "slot3@a: ", "slot3@a: end", "slot1@b: 1", "slot1@b: ", "slot1@b: end");
    assertThat(reported).extracting(SlotInfo::name).containsExactly("slot3@a", "slot1@b");
    assertThat(missed).containsExactly("c NO_MATCHING_SLOT");
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void aListenerThatRefusesAMissedMachineLeavesNoClaim() {
    idle("a");
    busy("b");
    start();
    Spread all =
        Spread.everyMachine(
            (machine, why) -> {
              throw why;
            });
    assertThrows(CodException.class, () -> cod.request(ANY.freeOnly(), all));
    assertThat(stub.claims()).isEmpty();
  }

  @Test
  void aHeldClaimReportsItsSlotAndTheListItsProgram() {
    busy("busy");
    start();
    Claim claim = cod.claim(cod.request(ANY).detach());
    List<SlotInfo> reported = new ArrayList<>();
    try (RunningProgram running =
        claim.start(
            Program.of("/bin/sleep", "600").inScratchFolder().reportingSlotsTo(reported::addAll))) {
      assertThat(reported).extracting(SlotInfo::batchUsers).containsExactly(List.of("carol"));
      ClaimInfo listed = cod.list(ClaimQuery.on(Target.pool())).get(0);
      assertThat(listed.program()).contains("sleep");
      assertThat(listed.clientMachine()).contains("127.0.0.1");
      assertThat(running.isAlive()).isTrue();
    }
    assertThat(claim.info().orElseThrow().program()).isEmpty();
  }

  @Test
  void anIdleSlotThatIsTooSmallComesBeforeCrowdingAsMuch() {
    partitionable("crowded", 1, 4);
    idle("small");
    partitionable("nearly", 2, 4);
    start();
    assertThat(cod.slots(ANY.withCpus(3)))
        .extracting(SlotInfo::machine)
        .containsExactly("nearly", "small", "crowded");
    assertThat(Warnings.during(() -> cod.slots(ANY.rankedBy(Expr.parse("Memroy")))))
        .singleElement()
        .asString()
        .contains("Memroy");
  }
}
