/**
 * A startd in miniature, for trying and testing without HTCondor. Start at {@link
 * org.condorcod.stub.StubStartd}.
 */
@NullMarked
package org.condorcod.stub;

import org.jspecify.annotations.NullMarked;
