package org.condorcod.property;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Pool;

/**
 * A kind of execute machine.
 *
 * @param tools {@code gnu}, {@code busybox} or {@code rust-coreutils}
 * @param sshd {@code sshd} or {@code no-sshd}
 */
record Machine(Condor version, String tools, String sshd) {
  /** Reads what {@link #toString} wrote. */
  static Machine parse(String text) {
    String[] parts = text.split(",", -1);
    return new Machine(Condor.valueOf(parts[0]), parts[1], parts[2]);
  }

  /** Every job there starts through {@code /run/profile}, which the caller writes. */
  Pool start() {
    List<String> confs = new ArrayList<>(List.of("production", tools, sshd));
    confs.removeAll(List.of("gnu", "sshd"));
    confs.add("USER_JOB_WRAPPER = /run/profile");
    return Pool.start(version, confs.toArray(String[]::new));
  }

  @Override
  public String toString() {
    return version + "," + tools + "," + sshd;
  }
}
