package org.condorcod.internal.wire;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.text.Limits;

/** An ad on the wire: a count, that many lines, and two type names (classad_oldnew.cpp). */
final class Ads {
  /** Precedes a line that is sent as a secret. The two count as one attribute. */
  private static final String SECRET_MARKER = "ZKM";

  /** The attributes that HTCondor treats as secrets (compat_classad.cpp). */
  private static final List<String> SECRET_NAMES =
      List.of(
          "ClaimId",
          "Capability",
          "ChildClaimIds",
          "ClaimIdList",
          "ClaimIds",
          "PairedClaimId",
          "TransferKey");

  private Ads() {}

  static void write(Channel channel, ClassAd ad, boolean markSecrets) {
    List<String> lines = ad.lines();
    channel.putInt(lines.size());
    for (String line : lines) {
      if (markSecrets && isSecret(line)) {
        channel.putString(SECRET_MARKER);
        channel.putSecret(line);
      } else {
        channel.putString(line);
      }
    }
    // MyType and TargetType, where an ad has them, are among its lines.
    channel.putString("");
    channel.putString("");
  }

  static ClassAd read(Channel channel) {
    long count = channel.getInt();
    if (count < 0) {
      throw Failures.protocol(channel.peerAddress(), "sent an ad of negative size");
    }
    if (count > Limits.AD_ATTRIBUTES) {
      throw Failures.limit(channel.peerAddress(), "attributes in an ad", Limits.AD_ATTRIBUTES);
    }
    List<String> lines = new ArrayList<>();
    long size = 0;
    for (int i = 0; i < count; i++) {
      String line = channel.getString();
      if (line.equals(SECRET_MARKER)) {
        line = channel.getSecret();
      }
      size += line.length();
      if (size > Limits.WIRE_AD_CHARS) {
        throw Failures.limit(channel.peerAddress(), "characters in an ad", Limits.WIRE_AD_CHARS);
      }
      lines.add(line);
    }
    channel.getString();
    channel.getString();
    return parse(channel, lines);
  }

  private static ClassAd parse(Channel channel, List<String> lines) {
    try {
      return ClassAd.ofLines(lines);
    } catch (CodException e) {
      // The line stays out of the message: it may be a secret, too damaged to be recognized and
      // hidden.
      throw e.reason() == Reason.INVALID_AD
          ? Failures.protocol(
              channel.peerAddress(), "sent an ad with a line that is not an attribute")
          : e;
    }
  }

  private static boolean isSecret(String line) {
    String name = line.substring(0, Math.max(0, line.indexOf('='))).strip();
    for (String secret : SECRET_NAMES) {
      if (secret.equalsIgnoreCase(name)) {
        return true;
      }
    }
    return false;
  }
}
