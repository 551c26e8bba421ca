package org.condorcod.cli.gateway;

import java.time.Duration;

/**
 * The server's limits.
 *
 * @param calls calls in progress at once, not counting watchers and runs
 * @param longCalls watchers at once; and, counted separately, runs at once
 * @param handshake how long a new connection may take to begin speaking HTTP/2
 * @param idle how long a connection may stay open with no call on it
 */
record ServerLimits(
    int messageBytes,
    int calls,
    int longCalls,
    int connections,
    Duration handshake,
    Duration idle) {
  static final ServerLimits STANDARD =
      new ServerLimits(4 << 20, 128, 128, 512, Duration.ofSeconds(10), Duration.ofMinutes(5));
}
