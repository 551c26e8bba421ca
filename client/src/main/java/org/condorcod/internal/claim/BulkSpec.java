package org.condorcod.internal.claim;

import java.util.function.IntConsumer;

/**
 * How many claims to request.
 *
 * @param progress is told the number granted so far
 */
public record BulkSpec(int count, int minimum, IntConsumer progress) {}
