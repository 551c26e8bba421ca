/**
 * A Kerberos 5 client that starts from the user's credential cache (RFC 4120). The JDK's own client
 * has one configuration for the whole JVM, ignores KRB5_CONFIG, and cannot read KCM or DIR caches.
 */
@NullMarked
package org.condorcod.internal.security.kerberos;

import org.jspecify.annotations.NullMarked;
