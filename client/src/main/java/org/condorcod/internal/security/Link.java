package org.condorcod.internal.security;

import org.condorcod.internal.wire.Channel;

/** A connection whose handshake is over. */
public record Link(Channel channel, Session session) {}
