/** The stub's control service. Needs condor-cod-proto on the class path. */
@NullMarked
package org.condorcod.stub.grpc;

import org.jspecify.annotations.NullMarked;
