/** Slots, claims and their states. It knows nothing of sockets. */
@NullMarked
package org.condorcod.stub.internal.startd;

import org.jspecify.annotations.NullMarked;
