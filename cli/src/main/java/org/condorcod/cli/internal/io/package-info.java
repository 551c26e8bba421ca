/** The streams, files and signals of the process. */
@NullMarked
package org.condorcod.cli.internal.io;

import org.jspecify.annotations.NullMarked;
