/**
 * The {@code condor_cod} command: a thin layer on the library's public API. {@link
 * org.condorcod.cli.Main} picks a row of the subcommand table, and only that subcommand is loaded.
 */
@NullMarked
package org.condorcod.cli;

import org.jspecify.annotations.NullMarked;
