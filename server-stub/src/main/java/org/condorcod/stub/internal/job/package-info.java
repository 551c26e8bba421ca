/** Jobs as child processes, started and watched as a condor_starter would. */
@NullMarked
package org.condorcod.stub.internal.job;

import org.jspecify.annotations.NullMarked;
