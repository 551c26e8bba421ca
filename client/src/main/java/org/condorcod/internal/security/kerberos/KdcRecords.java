package org.condorcod.internal.security.kerberos;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Hashtable;
import java.util.List;
import javax.naming.Context;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.directory.DirContext;
import javax.naming.directory.InitialDirContext;
import org.condorcod.internal.text.Log;

/** Finds a realm's KDCs by their SRV records in DNS, for sites that list none in krb5.conf. */
final class KdcRecords {
  private static final Log LOG = Log.of(KdcRecords.class);

  private KdcRecords() {}

  /**
   * Each KDC as {@code host:port}, in order of priority.
   *
   * @param nameServer a JNDI URL; {@code dns:} stands for the system's name servers
   */
  static List<String> lookUp(String nameServer, String realm) {
    // Only a host name may reach JNDI, which would follow a URL to another provider.
    if (!realm.matches("[\\w.-]+")) {
      return List.of();
    }
    for (String protocol : List.of("_tcp", "_udp")) {
      try {
        List<String> kdcs = records(nameServer, "_kerberos." + protocol + "." + realm + ".");
        if (!kdcs.isEmpty()) {
          return kdcs;
        }
      } catch (NamingException e) {
        LOG.debug(() -> "KERBEROS: no SRV record for " + realm + ": " + e.getMessage());
      }
    }
    return List.of();
  }

  // JNDI takes only a Hashtable. Its DNS provider returns only text, and deserializes nothing.
  @SuppressWarnings({"JdkObsolete", "BanJNDI"})
  private static List<String> records(String nameServer, String name) throws NamingException {
    Hashtable<String, String> settings = new Hashtable<>();
    settings.put(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.dns.DnsContextFactory");
    settings.put(Context.PROVIDER_URL, nameServer);
    DirContext dns = new InitialDirContext(settings);
    try {
      Attribute found = dns.getAttributes(name, new String[] {"SRV"}).get("SRV");
      List<String[]> records = new ArrayList<>();
      for (int i = 0; found != null && i < found.size(); i++) {
        records.add(found.get(i).toString().split(" ", 4)); // priority, weight, port, host
      }
      records.sort(Comparator.comparingInt(record -> Integer.parseInt(record[0])));
      return records.stream().map(record -> record[3] + ":" + record[2]).toList();
    } finally {
      dns.close();
    }
  }
}
