/** Shortens the start of the process. It imports no other package of the command. */
@NullMarked
package org.condorcod.cli.internal.startup;

import org.jspecify.annotations.NullMarked;
