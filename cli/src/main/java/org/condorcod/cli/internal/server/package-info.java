/** The subcommands that run a server. Only this package may import the gateway. */
@NullMarked
package org.condorcod.cli.internal.server;

import org.jspecify.annotations.NullMarked;
