package org.condorcod.stub;

import java.util.Optional;
import org.condorcod.stub.internal.job.Starter;
import org.condorcod.stub.internal.security.Sessions;
import org.jspecify.annotations.Nullable;

/**
 * One daemon that a connection can reach. As in HTCondor, no two of them share a session.
 *
 * @param starter the starter, if that is its role
 */
record Daemon(Role role, Sessions sessions, @Nullable Starter starter) {
  Daemon(Role role, @Nullable Starter starter) {
    this(role, new Sessions(id -> Optional.empty()), starter);
  }
}
