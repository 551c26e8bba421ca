package org.condorcod.internal.security.kerberos;

import java.util.ArrayList;
import java.util.List;

/** A Kerberos name, such as {@code host/ep.example.org@EXAMPLE.ORG}. */
record Principal(List<String> parts, String realm) {
  private static final String TICKET_SERVICE = "krbtgt";
  private static final int PLAIN_NAME = 1;
  private static final int SERVICE_NAME = 2;
  private static final int HOST_SERVICE_NAME = 3;

  /** The service that gives tickets for {@code realm}, as the KDC of {@code issuer} knows it. */
  static Principal ticketService(String realm, String issuer) {
    return new Principal(List.of(TICKET_SERVICE, realm), issuer);
  }

  static Principal parse(Der name, Der realm) throws KerberosException {
    List<String> parts = new ArrayList<>();
    for (Der part : name.field(1).items()) {
      parts.add(part.text());
    }
    return new Principal(parts, realm.text());
  }

  boolean isTicketService() {
    return parts.size() == 2 && parts.get(0).equals(TICKET_SERVICE);
  }

  /** The name without its realm. A KDC gives referrals only for the host-based type. */
  Der name() {
    int type =
        isTicketService() ? SERVICE_NAME : parts.size() == 2 ? HOST_SERVICE_NAME : PLAIN_NAME;
    return Der.fields(Der.of(type), Der.list(parts.stream().map(Der::of).toList()));
  }

  @Override
  public String toString() {
    return (String.join("/", parts) + "@" + realm).replaceAll("\\p{Cc}", "?");
  }
}
