package org.condorcod.stub;

import java.time.Instant;
import org.condorcod.classad.ClassAd;

/**
 * A request that the stub has read. {@code toString()} shows no key.
 *
 * @param time when it came, by the stub's clock
 * @param command as HTCondor spells it: {@code CA_RELEASE_CLAIM}, {@code QUERY_STARTD_ADS}
 * @param user who sent it, without the domain
 * @param method {@code FS}, {@code IDTOKENS}, or {@code MATCH} for the session inside an id
 * @param resumed whether it came under a session that existed already
 * @param crypto how it was protected
 * @param ad what it said; empty for a command that takes no ad
 */
public record RecordedRequest(
    Instant time,
    String command,
    String user,
    String method,
    boolean resumed,
    Crypto crypto,
    ClassAd ad) {}
