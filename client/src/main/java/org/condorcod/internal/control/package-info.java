/** Suspending, resuming and ending a job that its startd cannot control. */
@NullMarked
package org.condorcod.internal.control;

import org.jspecify.annotations.NullMarked;
