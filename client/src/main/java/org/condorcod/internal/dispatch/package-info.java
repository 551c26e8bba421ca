/** Sending a command to a daemon: the route to it, the session to use, and when to try again. */
@NullMarked
package org.condorcod.internal.dispatch;

import org.jspecify.annotations.NullMarked;
