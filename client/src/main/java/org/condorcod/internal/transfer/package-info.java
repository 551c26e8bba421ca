/** A job's uploads and downloads, as tar archives. {@code packing.sh} is the other end. */
@NullMarked
package org.condorcod.internal.transfer;

import org.jspecify.annotations.NullMarked;
