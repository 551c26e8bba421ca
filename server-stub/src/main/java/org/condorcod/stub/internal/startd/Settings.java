package org.condorcod.stub.internal.startd;

import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.condorcod.classad.ClassAd;
import org.condorcod.stub.internal.Configuration;
import org.condorcod.stub.internal.Version;
import org.jspecify.annotations.Nullable;

/**
 * How a startd is set up.
 *
 * @param attributes added to every slot's ad, or put in place of the usual ones
 * @param slotAttributes the same for single slots, by their number
 * @param keywords the jobs known by keyword, under their names in upper case
 * @param codUsers VALID_COD_USERS
 * @param accounts the machine's accounts, if the daemons act as if they ran as root
 * @param sessionInfo what stands before the key in an id, brackets included; or nothing
 */
public record Settings(
    Version version,
    Configuration configuration,
    int slots,
    ClassAd attributes,
    Map<Integer, ClassAd> slotAttributes,
    Map<String, ClassAd> keywords,
    Predicate<String> codUsers,
    @Nullable Set<String> accounts,
    String sessionInfo) {

  /** The domain of every user. */
  public static final String DOMAIN = "stub.test";

  static final String PLATFORM = "$CondorPlatform: X86_64-Stub $";
}
