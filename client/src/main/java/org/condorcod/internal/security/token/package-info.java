/** IDTOKENS: reading tokens, finding one that a daemon accepts, and the keys that come of it. */
@NullMarked
package org.condorcod.internal.security.token;

import org.jspecify.annotations.NullMarked;
