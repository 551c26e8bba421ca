package org.condorcod.stub.internal.security;

import java.util.Optional;
import org.condorcod.internal.wire.Channel;

/** The server's side of one way to authenticate. */
interface Method {
  /** The name in a policy ad. */
  String name();

  /** The bit by which a client offers it (condor_auth.h). */
  int bit();

  /** The user's name; or empty, and the client may try another method. */
  Optional<String> authenticate(Channel channel);
}
