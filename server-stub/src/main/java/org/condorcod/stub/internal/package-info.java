/** What all parts of the stub share. */
@NullMarked
package org.condorcod.stub.internal;

import org.jspecify.annotations.NullMarked;
