package org.condorcod.internal.security;

/**
 * The result of a handshake.
 *
 * @param user who we are to the daemon, as {@code name@domain}; empty if unknown
 * @param version the daemon's {@code $CondorVersion$}; empty if unknown
 * @param method how we authenticated: a method such as {@code FS} or {@code KERBEROS}, {@code
 *     MATCH} for the session in a claim id, or empty for not at all
 * @param cipher {@code AES}, {@code BLOWFISH} or {@code 3DES}; empty if there is no key
 * @param encrypted whether every message is encrypted
 * @param integrity whether every frame is checked for tampering
 */
public record Peer(
    String user,
    String version,
    String method,
    String cipher,
    boolean encrypted,
    boolean integrity) {}
