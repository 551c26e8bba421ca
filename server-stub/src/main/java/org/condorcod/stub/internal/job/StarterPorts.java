package org.condorcod.stub.internal.job;

import java.io.IOException;

/** Where clients reach the starters. */
public interface StarterPorts {
  /** One starter's address. After {@code close} has run, nobody answers there. */
  record Port(String address, Runnable close) {}

  /** Serves that starter: by that name behind the shared port, or else on a port of its own. */
  Port open(String socketName, Starter starter) throws IOException;
}
