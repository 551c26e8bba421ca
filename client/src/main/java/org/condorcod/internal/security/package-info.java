/** The security handshake: policy, authentication, key agreement and sessions. */
@NullMarked
package org.condorcod.internal.security;

import org.jspecify.annotations.NullMarked;
