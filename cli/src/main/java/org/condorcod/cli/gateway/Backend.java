package org.condorcod.cli.gateway;

import java.time.Duration;
import java.util.function.Consumer;
import org.condorcod.CodClient;
import org.condorcod.Target;

/**
 * What the COD service uses to do its work.
 *
 * @param target the only startd or pool that the service connects to
 * @param timeout the longest that a command may take, whatever the caller's deadline
 * @param operator gets messages about claims that may be left behind, and about bugs in the server
 */
public record Backend(CodClient cod, Target target, Duration timeout, Consumer<String> operator) {}
