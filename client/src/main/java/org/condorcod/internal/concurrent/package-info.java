/** Threads, waiting and interrupts. Nothing here knows of claims. */
@NullMarked
package org.condorcod.internal.concurrent;

import org.jspecify.annotations.NullMarked;
