package org.condorcod.stub.internal.security;

import org.condorcod.internal.wire.Protection;

/**
 * Who is at the other end, and how their messages are protected.
 *
 * @param user the name, without its domain
 * @param method FS, IDTOKENS, or MATCH for the session inside a claim's id
 * @param resumed whether this connection made no handshake of its own
 */
public record Session(String user, String method, Protection protection, boolean resumed) {}
