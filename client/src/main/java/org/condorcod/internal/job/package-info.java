/** Reads and checks job ads. */
@NullMarked
package org.condorcod.internal.job;

import org.jspecify.annotations.NullMarked;
