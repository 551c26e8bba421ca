/** Single exchanges with one startd, and what its slot ads say about a claim. */
@NullMarked
package org.condorcod.internal.startd;

import org.jspecify.annotations.NullMarked;
