/** Finds and reads IDTOKENS, SciTokens and the pool's key files, and derives keys from them. */
@NullMarked
package org.condorcod.internal.security.token;

import org.jspecify.annotations.NullMarked;
