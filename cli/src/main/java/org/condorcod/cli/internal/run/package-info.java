/** The subcommand {@code run}. */
@NullMarked
package org.condorcod.cli.internal.run;

import org.jspecify.annotations.NullMarked;
