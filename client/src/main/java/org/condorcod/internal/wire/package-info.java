/** CEDAR, HTCondor's TCP protocol: routes to a daemon, frames, their protection, and values. */
@NullMarked
package org.condorcod.internal.wire;

import org.jspecify.annotations.NullMarked;
