/** STARTER_PEEK: how a starter sends the files of a running job to its owner. */
@NullMarked
package org.condorcod.stub.internal.peek;

import org.jspecify.annotations.NullMarked;
