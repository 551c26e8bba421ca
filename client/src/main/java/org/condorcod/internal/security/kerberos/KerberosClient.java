package org.condorcod.internal.security.kerberos;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.condorcod.internal.concurrent.BoundedCache;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.wire.RandomBytes;

/** Gets and presents service tickets for the user. Thread-safe; its methods block. */
public final class KerberosClient {
  private static final int MAX_REALMS = 10;

  /** A ticket must outlast the handshake, also on a daemon whose clock is a little ahead. */
  private static final int SPARE_SECONDS = 60;

  private final Config config;
  private final RandomBytes random;
  private final KerberosTools tools;

  /** By service and ticket-granting ticket, so that a new kinit never gets the old tickets. */
  private final BoundedCache<Ticket> issued = new BoundedCache<>(Limits.DAEMONS_REMEMBERED);

  /** Reads nothing yet. */
  public KerberosClient(Config config, RandomBytes random) {
    this.config = config;
    this.random = random;
    this.tools = new KerberosTools(config);
  }

  /** Text that changes with each kinit. Fails if the user has no valid ticket. */
  public String login() throws KerberosException {
    CredentialCache cache;
    try {
      cache = CredentialCache.read(config, new Krb5Conf(config));
    } catch (KerberosException e) {
      return tools.login().orElseThrow(() -> e);
    }
    for (Ticket ticket : cache.tickets()) {
      // The first one, since the cache grows. It need not be a ticket-granting one.
      if (ticket.isValid() && ticket.client().equals(cache.owner())) {
        return identify(ticket);
      }
    }
    return identify(cache.ticketGrantingTicket());
  }

  /** A request for the service on the first of those hosts that the KDC knows. */
  public ApRequest request(String service, List<String> hosts) throws KerberosException {
    List<String> failures = new ArrayList<>();
    for (String host : tools.hasKvno() ? hosts : List.<String>of()) {
      try {
        return new ApRequest(
            remembered(List.of(service, host, login()), () -> tools.ticket(service, host)),
            null,
            random);
      } catch (KerberosException e) {
        failures.add(String.valueOf(e.getMessage()));
      }
    }
    // An older kvno cannot write to a file of ours.
    try {
      return requestOurselves(service, hosts);
    } catch (KerberosException e) {
      throw failures.isEmpty()
          ? e
          : new KerberosException(failures.get(0) + ". Without kvno, " + e.getMessage());
    }
  }

  private ApRequest requestOurselves(String service, List<String> hosts) throws KerberosException {
    Krb5Conf conf = new Krb5Conf(config);
    CredentialCache cache = CredentialCache.read(config, conf);
    for (int i = 0; ; i++) {
      try {
        List<String> name = List.of(service, hosts.get(i).toLowerCase(Locale.ROOT));
        return new ApRequest(ticket(conf, cache, name), null, random);
      } catch (KerberosException e) {
        if (!e.isUnknownService() || i == hosts.size() - 1) {
          throw e;
        }
      }
    }
  }

  /** Drops the tickets that were issued to us, after a service has refused one. */
  public void forgetTickets() {
    issued.clear();
  }

  private Ticket ticket(Krb5Conf conf, CredentialCache cache, List<String> service)
      throws KerberosException {
    Ticket ticket = cache.find(service).orElse(null);
    if (ticket != null && ticket.isValid()) {
      return ticket;
    }
    Ticket granting = cache.ticketGrantingTicket();
    return remembered(List.of(service, identify(granting)), () -> askKdcs(conf, granting, service));
  }

  private interface Source {
    Ticket get() throws KerberosException;
  }

  private Ticket remembered(List<?> key, Source source) throws KerberosException {
    Ticket ticket = issued.get(key);
    if (ticket == null || ticket.expires().isBefore(ticket.now().plusSeconds(SPARE_SECONDS))) {
      ticket = source.get();
      issued.put(key, ticket);
    }
    return ticket;
  }

  /** Goes from realm to realm, towards the one that krb5.conf names or that a KDC refers us to. */
  private Ticket askKdcs(Krb5Conf conf, Ticket first, List<String> service)
      throws KerberosException {
    String target = conf.realmOf(service.get(1)).orElse(first.client().realm());
    Ticket ticket = first;
    for (int i = 0; i < MAX_REALMS; i++) {
      String realm = ticket.service().parts().get(1);
      boolean arrived = realm.equals(target);
      Principal wanted =
          arrived ? new Principal(service, realm) : Principal.ticketService(target, realm);
      ticket = TicketRequest.send(conf, ticket, wanted, random);
      if (!ticket.service().isTicketService()) {
        return ticket;
      }
      if (arrived) {
        target = ticket.service().parts().get(1);
      }
    }
    throw new KerberosException(
        "the KDCs refer to each other in a circle. Name the host's realm under [domain_realm] in "
            + conf);
  }

  private static String identify(Ticket ticket) {
    return ticket.client() + " " + Base64.getEncoder().encodeToString(ticket.encoded());
  }
}
