package org.condorcod.internal.security.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Limits;

/** The tickets that kinit has stored for the user. The cache is only read, never written. */
record CredentialCache(String name, Principal owner, List<Ticket> tickets) {
  private static final String DEFAULT_NAME = "FILE:/tmp/krb5cc_%{uid}";
  private static final String DEFAULT_KCM_SOCKET = "/var/run/.heim_org.h5l.kcm-socket";
  private static final String USE_A_FILE =
      "Run `export KRB5CCNAME=FILE:$(mktemp)`, and then `kinit`";

  /** Reads the cache that KRB5CCNAME names, or else krb5.conf. */
  static CredentialCache read(Config config, Krb5Conf conf) throws KerberosException {
    String name =
        config
            .environment("KRB5CCNAME")
            .filter(value -> !value.isEmpty())
            .orElseGet(
                () -> expand(conf.setting("default_ccache_name").orElse(DEFAULT_NAME), config));
    // A single letter before the colon is a Windows drive.
    int colon = name.startsWith("/") || name.indexOf(':') < 2 ? -1 : name.indexOf(':');
    String type = colon < 0 ? "FILE" : name.substring(0, colon);
    String place = name.substring(colon + 1);
    try {
      return switch (type) {
        case "FILE" -> fromFile(name, Path.of(place));
        case "DIR" -> fromFile(name, primaryIn(place));
        case "KCM" -> fromKcm(name, conf.setting("kcm_socket").orElse(DEFAULT_KCM_SOCKET), place);
        default ->
            throw new KerberosException(
                "the ticket cache "
                    + name
                    + " is of type "
                    + type
                    + ", which only MIT's kvno can read for us. Install that, or use a file. "
                    + USE_A_FILE);
      };
    } catch (KerberosException e) {
      throw e;
    } catch (NoSuchFileException e) {
      throw empty(name);
    } catch (BufferUnderflowException e) {
      throw new KerberosException("the ticket cache " + name + " is damaged. Run kinit");
    } catch (IOException | InvalidPathException e) {
      String why = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      throw new KerberosException(
          "cannot read the ticket cache " + name + " (" + why + "). " + USE_A_FILE);
    }
  }

  /** The owner's ticket for that service, in any realm, that lasts longest. It may have expired. */
  Optional<Ticket> find(List<String> service) {
    return tickets.stream()
        .filter(ticket -> ticket.client().equals(owner) && ticket.service().parts().equals(service))
        .max(Comparator.comparing(Ticket::expires));
  }

  /** The valid ticket that gets other tickets in the owner's realm. */
  Ticket ticketGrantingTicket() throws KerberosException {
    Ticket ticket =
        find(Principal.ticketService(owner.realm(), owner.realm()).parts())
            .orElseThrow(() -> empty(name));
    if (!ticket.isValid()) {
      throw new KerberosException(
          "the ticket of "
              + owner
              + " in "
              + name
              + " expired at "
              + ticket.expires()
              + ". Run kinit");
    }
    return ticket;
  }

  private static KerberosException empty(String name) {
    return new KerberosException("there is no ticket in " + name + ". Run kinit");
  }

  private static String expand(String name, Config config) {
    return name.replaceAll("%\\{(uid|euid|USERID)}", config.userId())
        .replace("%{username}", System.getProperty("user.name"))
        .replace("%{TEMP}", config.environment("TMPDIR").orElse("/tmp"));
  }

  /** {@code DIR::path} names one cache; {@code DIR:folder}, the one that is named in "primary". */
  private static Path primaryIn(String place) throws IOException {
    if (place.startsWith(":")) {
      return Path.of(place.substring(1));
    }
    Path primary = Path.of(place, "primary");
    return Path.of(
        place, Files.exists(primary) ? new String(bytesOf(primary), UTF_8).strip() : "tkt");
  }

  static CredentialCache fromFile(String name, Path file) throws IOException {
    CacheFormat format = new CacheFormat(bytesOf(file));
    if (!format.hasMore()) {
      throw empty(name);
    }
    if (!format.header()) {
      throw new KerberosException(
          name
              + " is not a ticket cache. Run kinit; to use a keytab, run `kinit -k -t KEYTAB NAME` with another KRB5CCNAME");
    }
    Principal owner = format.principal();
    List<Ticket> tickets = new ArrayList<>();
    try {
      while (format.hasMore()) {
        tickets.add(format.ticket());
      }
    } catch (BufferUnderflowException e) {
      // Another program may be adding a ticket just now.
      if (tickets.stream().noneMatch(ticket -> ticket.service().isTicketService())) {
        throw e;
      }
    }
    return new CredentialCache(name, owner, tickets);
  }

  private static CredentialCache fromKcm(String name, String socket, String cache)
      throws IOException {
    try (KcmClient kcm = new KcmClient(socket, cache)) {
      CacheFormat owner = new CacheFormat(kcm.principal());
      if (!owner.hasMore()) {
        throw empty(name);
      }
      List<Ticket> tickets = new ArrayList<>();
      for (byte[] entry : kcm.entries()) {
        tickets.add(new CacheFormat(entry).ticket());
      }
      return new CredentialCache(name, owner.principal(), tickets);
    }
  }

  private static byte[] bytesOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(Limits.CREDENTIAL_BYTES);
    }
  }
}
