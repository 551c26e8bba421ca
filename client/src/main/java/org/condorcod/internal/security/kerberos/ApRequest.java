package org.condorcod.internal.security.kerberos;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import org.condorcod.internal.wire.RandomBytes;
import org.jspecify.annotations.Nullable;

/** Presents a ticket to its service (AP-REQ), and checks the service's reply. */
public final class ApRequest {
  static final int PROTOCOL_VERSION = 5;

  private static final int AUTHENTICATOR = 2;
  private static final int AP_REQ = 14;
  private static final int MUTUAL_REQUIRED = 2;
  private static final int USAGE_KDC_BODY = 6;
  private static final int USAGE_KDC_AUTHENTICATOR = 7;
  private static final int USAGE_AUTHENTICATOR = 11;
  private static final int USAGE_REPLY = 12;

  /** HTCondor's own usage number, and the three integers before the data that it wraps. */
  private static final int USAGE_WRAPPED_KEY = 1024;

  private static final int WRAPPED_HEADER_BYTES = 12;

  private final Ticket ticket;
  private final SessionKey key;
  private final Instant time;
  private final byte[] encoded;

  /** With {@code kdcRequest}, this is for a KDC, and authenticates the body of that request. */
  ApRequest(Ticket ticket, @Nullable Der kdcRequest, RandomBytes random) throws KerberosException {
    this.ticket = ticket;
    this.key = ticket.key();
    this.time = ticket.now();
    Der authenticator =
        Der.fields(
                Der.of(PROTOCOL_VERSION),
                Der.of(ticket.client().realm()),
                ticket.client().name(),
                kdcRequest == null ? null : key.checksum(USAGE_KDC_BODY, kdcRequest),
                Der.of(time.get(ChronoField.MICRO_OF_SECOND)),
                Der.of(time))
            .asMessage(AUTHENTICATOR);
    int usage = kdcRequest == null ? USAGE_AUTHENTICATOR : USAGE_KDC_AUTHENTICATOR;
    this.encoded =
        Der.fields(
                Der.of(PROTOCOL_VERSION),
                Der.of(AP_REQ),
                kdcRequest == null ? Der.flag(MUTUAL_REQUIRED) : Der.noFlags(),
                Der.parse(ticket.encoded()),
                key.encrypt(usage, authenticator, random))
            .asMessage(AP_REQ)
            .encode();
  }

  /** The message to send. */
  public byte[] encoded() {
    return encoded.clone();
  }

  /** Checks the AP-REP: only the real service can repeat our time under the ticket's key. */
  public void checkReply(byte[] reply) throws KerberosException {
    byte[] encrypted = Der.parse(reply).body().field(2).field(2).bytes();
    Der proof = Der.parse(key.decrypt(USAGE_REPLY, encrypted)).body();
    if (proof.field(0).time().getEpochSecond() != time.getEpochSecond()
        || proof.field(1).number() != time.get(ChronoField.MICRO_OF_SECOND)) {
      throw new KerberosException("it answered another request");
    }
  }

  /** Decrypts a session key that an HTCondor daemon has wrapped with the ticket's key. */
  public byte[] unwrap(byte[] wrapped) throws KerberosException {
    int length = wrapped.length - WRAPPED_HEADER_BYTES;
    int stated = length < 0 ? -1 : ByteBuffer.wrap(wrapped).getInt(2 * Integer.BYTES);
    if (stated < 0 || stated > length) {
      throw Der.damaged();
    }
    return key.decrypt(
        USAGE_WRAPPED_KEY,
        Arrays.copyOfRange(wrapped, WRAPPED_HEADER_BYTES, WRAPPED_HEADER_BYTES + stated));
  }

  @Override
  public String toString() {
    return "the ticket of " + ticket.client() + " for " + ticket.service();
  }
}
