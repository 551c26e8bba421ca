/** The client's side of each authentication method, and the choice among them. */
@NullMarked
package org.condorcod.internal.security.auth;

import org.jspecify.annotations.NullMarked;
