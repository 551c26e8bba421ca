package org.condorcod.internal.locate;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.internal.text.Log;

/** Skips ads whose address cannot be read, so that one odd startd does not hide its whole pool. */
final class AddressFilter implements Consumer<ClassAd> {
  private static final Log LOG = Log.of(AddressFilter.class);
  private static final int MAX_WARNINGS = 5;
  private static final int MAX_SHOWN_CHARS = 300;

  private final ReplyBudget budget;
  private final Consumer<ClassAd> next;
  private final Map<String, Boolean> readable = new HashMap<>();
  private int skipped;
  private int warnings;

  AddressFilter(ReplyBudget budget, Consumer<ClassAd> next) {
    this.budget = budget;
    this.next = next;
  }

  @Override
  public void accept(ClassAd slot) {
    String address = slot.string("MyAddress").orElse("");
    Boolean good = readable.get(address);
    if (good == null) {
      budget.countAddress(address);
      good = check(slot);
      readable.put(address, good);
    }
    if (good) {
      next.accept(slot);
    } else {
      skipped++;
    }
  }

  int skipped() {
    return skipped;
  }

  private boolean check(ClassAd slot) {
    try {
      Located.addressOf(slot);
      return true;
    } catch (CodException e) {
      if (++warnings <= MAX_WARNINGS) {
        String address = slot.string("MyAddress").orElse("").replaceAll("\\P{Print}", "?");
        LOG.warn(
            "Skipping a startd whose address in the collector cannot be read: \""
                + address.substring(0, Math.min(address.length(), MAX_SHOWN_CHARS))
                + "\"."
                + (warnings == MAX_WARNINGS ? " Further ones are not reported." : ""));
      }
      return false;
    }
  }
}
