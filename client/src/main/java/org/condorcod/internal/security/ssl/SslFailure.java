package org.condorcod.internal.security.ssl;

import java.security.cert.CertificateException;

/**
 * Why SSL did not work, and the next step. The connection can still try another method. It is a
 * {@link CertificateException} so that it passes through the JDK's handshake.
 */
public final class SslFailure extends CertificateException {
  private static final long serialVersionUID = 1L;

  SslFailure(String why) {
    super(why);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
