package org.condorcod.stress;

import org.condorcod.stress.NetworkFault.Kind;
import org.condorcod.stress.NetworkFault.Way;

/**
 * What a {@link Relay} does to one SSH session. A {@code DELAY} holds the bytes of that way back
 * until a later session has carried some, and then lets them all through.
 *
 * @param after how many bytes of SSH go that way first
 */
record SshFault(Kind kind, Way way, int after) {}
