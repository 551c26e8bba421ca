package org.condorcod.cli.gateway;

import java.time.Duration;
import java.util.function.Consumer;
import org.condorcod.CodClient;
import org.condorcod.Target;

/**
 * What the COD service stands in front of.
 *
 * @param target all that is ever dialled
 * @param timeout the longest that a command may take, whatever the caller's deadline
 * @param operator is told of claims that may be left behind, and of the server's own faults
 */
public record Backend(CodClient cod, Target target, Duration timeout, Consumer<String> operator) {}
