package org.condorcod.stub.internal.security;

import java.util.List;
import org.condorcod.internal.wire.Cipher;

/**
 * What the daemons demand of a new session. They always demand authentication.
 *
 * @param version the {@code $CondorVersion$} text
 * @param old whether they behave as 8.8: no ECDH, no tokens, no answer to a resumption
 * @param ciphers those on offer, best first
 * @param encryption REQUIRED if true, else OPTIONAL; and so for {@code integrity}
 */
public record Policy(
    String version, boolean old, List<Cipher> ciphers, boolean encryption, boolean integrity) {}
