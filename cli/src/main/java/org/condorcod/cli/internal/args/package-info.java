/** How a subcommand declares its options, reads them, and fails. */
@NullMarked
package org.condorcod.cli.internal.args;

import org.jspecify.annotations.NullMarked;
