/** The daemon's side of the security handshake. */
@NullMarked
package org.condorcod.stub.internal.security;

import org.jspecify.annotations.NullMarked;
