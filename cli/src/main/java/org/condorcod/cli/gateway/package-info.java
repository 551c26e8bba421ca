/**
 * The gRPC server behind {@code serve} and {@code stub}. Other subcommands must not touch it: gRPC
 * is slow to load, and is not on their class path.
 */
@NullMarked
package org.condorcod.cli.gateway;

import org.jspecify.annotations.NullMarked;
