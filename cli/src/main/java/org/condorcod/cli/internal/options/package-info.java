/** The options that several subcommands share, and the library values made from them. */
@NullMarked
package org.condorcod.cli.internal.options;

import org.jspecify.annotations.NullMarked;
