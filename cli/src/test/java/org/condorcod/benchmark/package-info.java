/**
 * Measures this client beside HTCondor's own, a class for each row. {@code .ci/benchmark} runs
 * them. They check that the work was done, and never how fast.
 */
@NullMarked
package org.condorcod.benchmark;

import org.jspecify.annotations.NullMarked;
