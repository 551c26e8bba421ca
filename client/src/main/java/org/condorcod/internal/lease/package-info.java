/** Automatic renewal of many leases on a few threads. */
@NullMarked
package org.condorcod.internal.lease;

import org.jspecify.annotations.NullMarked;
