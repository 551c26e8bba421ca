/** Key agreement and key derivation, which the client and the stub share. */
@NullMarked
package org.condorcod.internal.security.crypto;

import org.jspecify.annotations.NullMarked;
