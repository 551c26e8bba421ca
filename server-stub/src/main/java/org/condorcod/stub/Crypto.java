package org.condorcod.stub;

import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Protection;

/**
 * How a session protects its messages. AES always gives both encryption and integrity, whatever was
 * asked for.
 *
 * @param cipher {@code AES}, {@code BLOWFISH} or {@code 3DES}; another fails with INVALID_ARGUMENT
 * @param encryption whether everything is encrypted, and not only the claim's id
 * @param integrity whether each frame is checked for tampering
 */
public record Crypto(String cipher, boolean encryption, boolean integrity) {
  /** Checks the cipher's name. */
  public Crypto {
    cipher = named(cipher).wireName();
  }

  static Crypto of(Protection used) {
    return new Crypto(used.cipher().wireName(), used.encrypted(), used.integrity());
  }

  Cipher algorithm() {
    return named(cipher);
  }

  private static Cipher named(String name) {
    return Cipher.named(name)
        .orElseThrow(
            () ->
                new CodException(
                    Reason.INVALID_ARGUMENT,
                    "There is no cipher '" + name + "'. Choose AES, BLOWFISH or 3DES."));
  }
}
