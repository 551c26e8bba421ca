package org.condorcod.internal.security.kerberos;

import java.time.Duration;
import java.time.Instant;

/** A ticket and its key. The key is checked only on use, so that any cache can be read. */
final class Ticket {
  private final Principal client;
  private final Principal service;
  private final long keyType;
  private final byte[] key;
  private final Instant expires;
  private final byte[] encoded;

  /** How far the KDC's clock is ahead of ours, as kinit has found. */
  final Duration clockOffset;

  Ticket(
      Principal client,
      Principal service,
      long keyType,
      byte[] key,
      Instant expires,
      byte[] encoded,
      Duration clockOffset) {
    this.clockOffset = clockOffset;
    this.client = client;
    this.service = service;
    this.keyType = keyType;
    this.key = key;
    this.expires = expires;
    this.encoded = encoded;
  }

  Principal client() {
    return client;
  }

  Principal service() {
    return service;
  }

  SessionKey key() throws KerberosException {
    return SessionKey.of(keyType, key);
  }

  Instant expires() {
    return expires;
  }

  /** The time by the KDC's clock. */
  Instant now() {
    return Instant.now().plus(clockOffset);
  }

  boolean isValid() {
    return expires.isAfter(now());
  }

  /** The ticket as the KDC sent it. Only its service can decrypt it. */
  byte[] encoded() {
    return encoded;
  }
}
