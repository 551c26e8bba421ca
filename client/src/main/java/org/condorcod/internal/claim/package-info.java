/** The commands on a claim, for one claim or for many. */
@NullMarked
package org.condorcod.internal.claim;

import org.jspecify.annotations.NullMarked;
