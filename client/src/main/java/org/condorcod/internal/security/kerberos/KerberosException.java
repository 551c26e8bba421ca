package org.condorcod.internal.security.kerberos;

import java.io.IOException;

/** Why Kerberos did not work, and what to do. The message holds no secret. */
public final class KerberosException extends IOException {
  private static final long serialVersionUID = 1L;

  private final boolean unknownService;

  KerberosException(String why) {
    this(why, false);
  }

  KerberosException(String why, boolean unknownService) {
    super(why);
    this.unknownService = unknownService;
  }

  /** Whether the KDC does not know the service, which may then have another name. */
  boolean isUnknownService() {
    return unknownService;
  }
}
