package org.condorcod;

import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.id.ClaimId;

/**
 * The reply that granted a claim, as one string: a tenth of an ad's size, which counts when there
 * are thousands. The slot's other claims are left out, since their keys are none of its business.
 */
final class Grant {
  private final String lines;

  private Grant(String lines) {
    this.lines = lines;
  }

  static Grant of(ClassAd reply, ClaimId id) {
    String own = "COD" + id.sequence() + "_";
    StringBuilder lines = new StringBuilder();
    for (String line : reply.lines()) {
      boolean ofAClaim = line.startsWith("COD") && Character.isDigit(line.charAt(3));
      if (!ofAClaim || line.startsWith(own)) {
        lines.append(line).append('\n');
      }
    }
    return new Grant(lines.toString());
  }

  ClassAd toAd() {
    return ClassAd.ofLines(List.of(lines.split("\n")));
  }
}
