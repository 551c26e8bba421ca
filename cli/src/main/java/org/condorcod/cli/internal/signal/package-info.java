/** Passes signals on to programs that run on an execute machine. */
@NullMarked
package org.condorcod.cli.internal.signal;

import org.jspecify.annotations.NullMarked;
