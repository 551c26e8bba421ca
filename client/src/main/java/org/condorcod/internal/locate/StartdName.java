package org.condorcod.internal.locate;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.DaemonAddress;

/** A name as people give it: {@code host}, {@code startd@host}, or {@code slot2@} and either. */
record StartdName(String text) {
  /** What follows the last {@code @}. */
  String host() {
    return text.substring(text.lastIndexOf('@') + 1);
  }

  boolean isHostAlone() {
    return text.indexOf('@') < 0;
  }

  /** Whether this is {@code slot2@startd@host}, which may mean one of several startds there. */
  boolean namesSlotAndStartd() {
    return text.indexOf('@') != text.lastIndexOf('@');
  }

  /**
   * The slots that may be meant. The host may lack its domain, or be an IP address.
   *
   * @param bySlotNumber also match the slot of that number on the host, whatever its name
   */
  SlotQuery query(boolean bySlotNumber) {
    String name = literal(text);
    String constraint = "Name == " + name + " || " + starts("Name", text + ".");
    if (isHostAlone()) {
      constraint +=
          " || Machine == "
              + name
              + " || "
              + starts("Machine", text + ".")
              + " || "
              + starts("MyAddress", "<" + text + ":");
    } else {
      constraint += " || " + ends("Name", "@" + text);
      if (slotNumber() > 0 && bySlotNumber) {
        constraint += " || (SlotID == " + slotNumber() + " && Machine == " + literal(host()) + ")";
      }
    }
    return SlotQuery.of(Expr.parse(constraint), "Name Machine MyAddress SlotID");
  }

  /** The startds among the answers to {@link #query}. An exact name beats a shortened one. */
  List<Located> choose(List<ClassAd> answers) {
    List<ClassAd> slots = having(answers, "Name", text);
    if (slots.isEmpty() && namesSlotAndStartd()) {
      slots = new ArrayList<>(answers);
      slots.removeIf(
          slot ->
              !slot.string("Name")
                  .orElse("")
                  .regionMatches(true, 0, text + ".", 0, text.length() + 1));
    }
    if (slots.isEmpty()) {
      slots = having(answers, "Machine", host());
    }
    if (slots.isEmpty()) {
      slots = answers;
    }
    Map<DaemonAddress, Located> startds = new LinkedHashMap<>();
    var machines = new TreeSet<String>();
    for (ClassAd slot : slots) {
      machines.add(slot.string("Machine").orElse("").toLowerCase(Locale.ROOT));
      DaemonAddress address = Located.addressOf(slot);
      startds.putIfAbsent(address, new Located(address, slotsMeant(slot)));
    }
    if (machines.size() > 1) {
      throw new CodException(
          Reason.INVALID_ADDRESS,
          "The name " + text + " fits several machines: " + machines + ". Give it in full.");
    }
    return new ArrayList<>(startds.values());
  }

  private Expr slotsMeant(ClassAd slot) {
    String name = slot.string("Name").orElse("");
    if (!isHostAlone() && name.regionMatches(true, 0, text, 0, text.length())) {
      return Expr.parse("TARGET.Name == " + literal(name));
    }
    return slotNumber() > 0 ? Expr.parse("TARGET.SlotID == " + slotNumber()) : Expr.of(true);
  }

  /** The n of {@code slot<n>@…}, or 0. */
  int slotNumber() {
    int at = text.indexOf('@');
    if (at < 0 || !text.regionMatches(true, 0, "slot", 0, 4)) {
      return 0;
    }
    try {
      return Integer.parseInt(text, 4, at, 10);
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  private static List<ClassAd> having(List<ClassAd> slots, String attribute, String value) {
    List<ClassAd> found = new ArrayList<>(slots);
    found.removeIf(slot -> !value.equalsIgnoreCase(slot.string(attribute).orElse("")));
    return found;
  }

  static String starts(String attribute, String prefix) {
    return "substr(" + attribute + ", 0, " + bytes(prefix) + ") == " + literal(prefix);
  }

  /** Daemons before 9.4 abort if a negative offset reaches before the start of the string. */
  private static String ends(String attribute, String suffix) {
    int length = bytes(suffix);
    return "(size("
        + attribute
        + ") >= "
        + length
        + " && substr("
        + attribute
        + ", -"
        + length
        + ") == "
        + literal(suffix)
        + ")";
  }

  static String literal(String value) {
    return Expr.of(value).toString();
  }

  private static int bytes(String value) {
    return value.getBytes(StandardCharsets.UTF_8).length;
  }
}
