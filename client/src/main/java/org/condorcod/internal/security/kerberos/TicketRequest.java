package org.condorcod.internal.security.kerberos;

import java.nio.ByteBuffer;
import java.util.List;
import org.condorcod.internal.wire.RandomBytes;

/** One exchange with a KDC that trades a ticket-granting ticket for another ticket (TGS-REQ). */
final class TicketRequest {
  private static final int TGS_REQ = 12;
  private static final int KRB_ERROR = 30;
  private static final int PA_TGS_REQ = 1;
  private static final int CANONICALIZE = 15;
  private static final int USAGE_REPLY = 8;

  private static final int UNKNOWN_SERVICE = 7;
  private static final int NO_COMMON_ENCRYPTION = 14;
  private static final int BAD_INTEGRITY = 31;
  private static final int EXPIRED = 32;
  private static final int CLOCK_SKEW = 37;

  private TicketRequest() {}

  /** The service's ticket; or, as a referral, a ticket-granting ticket for another realm. */
  static Ticket send(Krb5Conf conf, Ticket granting, Principal service, RandomBytes random)
      throws KerberosException {
    int nonce = ByteBuffer.wrap(random.next(Integer.BYTES)).getInt() >>> 1;
    Der types =
        Der.list(
            SessionKey.Type.allowedBy(conf).stream().map(type -> Der.of(type.number)).toList());
    Der body =
        Der.fields(
            Der.flag(CANONICALIZE),
            null,
            Der.of(service.realm()),
            service.name(),
            null,
            Der.of(granting.expires()),
            null,
            Der.of(nonce),
            types);
    Der proof =
        Der.fields(
            null, Der.of(PA_TGS_REQ), Der.of(new ApRequest(granting, body, random).encoded()));
    Der request =
        Der.fields(
                null,
                Der.of(ApRequest.PROTOCOL_VERSION),
                Der.of(TGS_REQ),
                Der.list(List.of(proof)),
                body)
            .asMessage(TGS_REQ);

    Der reply = Der.parse(KdcTransport.ask(conf, service.realm(), request.encode()));
    if (reply.isMessage(KRB_ERROR)) {
      throw refusal((int) reply.body().field(6).number(), granting.client(), service);
    }
    byte[] encrypted = reply.body().field(6).field(2).bytes();
    Der secret = Der.parse(granting.key().decrypt(USAGE_REPLY, encrypted)).body();
    if (secret.field(2).number() != nonce) {
      throw new KerberosException("the KDC answered another request. Try again");
    }
    return new Ticket(
        granting.client(),
        Principal.parse(secret.field(10), secret.field(9)),
        secret.field(0).field(0).number(),
        secret.field(0).field(1).bytes(),
        secret.field(7).time(),
        reply.body().field(5).encode(),
        granting.clockOffset);
  }

  private static KerberosException refusal(int code, Principal client, Principal service) {
    String why =
        switch (code) {
          case UNKNOWN_SERVICE ->
              "it does not know that service. Check KERBEROS_SERVER_SERVICE, the host's name in"
                  + " reverse DNS, and [domain_realm] in krb5.conf";
          case NO_COMMON_ENCRYPTION ->
              "the service has no AES key that krb5.conf permits. Check permitted_enctypes, or ask its administrator for one";
          case BAD_INTEGRITY -> "it did not issue your ticket, or has changed its key. Run kinit";
          case EXPIRED -> "your ticket has expired. Run kinit";
          case CLOCK_SKEW -> "its clock and this machine's differ too much. Set the clock";
          default -> "Kerberos error " + code + ". Run kinit, or see the KDC's log";
        };
    return new KerberosException(
        "the KDC gave " + client + " no ticket for " + service + ": " + why,
        code == UNKNOWN_SERVICE);
  }
}
