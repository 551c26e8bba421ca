/** The subcommands that talk to a startd, and their output. */
@NullMarked
package org.condorcod.cli.internal.commands;

import org.jspecify.annotations.NullMarked;
