package org.condorcod.stub.internal.startd;

import java.time.Instant;
import org.condorcod.stub.internal.job.Starter;
import org.jspecify.annotations.Nullable;

/**
 * The job on a claim.
 *
 * @param lost whether the startd has forgotten the starter, and so never signals it
 */
record Activation(
    Starter starter, boolean lost, @Nullable String keyword, String jobId, Instant start) {}
