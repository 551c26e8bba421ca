package org.condorcod.stub.internal.startd;

import java.util.Map;
import java.util.function.Predicate;
import org.condorcod.classad.ClassAd;

/**
 * What a startd's configuration would say.
 *
 * @param version the {@code $CondorVersion$} text
 * @param major the first number of that version
 * @param attributes added to every slot's ad, or put in place of the usual ones
 * @param keywords the jobs known by keyword, under their names in upper case
 * @param codUsers VALID_COD_USERS
 * @param sessionInfo what stands before the key in an id, brackets included; or nothing
 */
public record Settings(
    String version,
    int major,
    int slots,
    ClassAd attributes,
    Map<String, ClassAd> keywords,
    Predicate<String> codUsers,
    String sessionInfo) {

  /** The domain of every user. */
  public static final String DOMAIN = "stub.test";

  static final String PLATFORM = "$CondorPlatform: X86_64-Stub $";

  /** Whether it behaves as 8.8. */
  boolean old() {
    return major < 9;
  }

  /** Whether it does what 25 does and 23 does not. */
  boolean recent() {
    return major >= 25;
  }
}
