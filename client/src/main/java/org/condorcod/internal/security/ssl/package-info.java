/** SSL: PEM files, trust in a daemon's certificate, and the JDK's TLS inside CEDAR messages. */
@NullMarked
package org.condorcod.internal.security.ssl;

import org.jspecify.annotations.NullMarked;
