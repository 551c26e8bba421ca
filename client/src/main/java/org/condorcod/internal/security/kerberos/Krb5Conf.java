package org.condorcod.internal.security.kerberos;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.condorcod.error.CodException;
import org.condorcod.internal.config.Config;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;

/** The settings in krb5.conf that a client needs. Where one is set twice, the first counts. */
final class Krb5Conf {
  private static final int MAX_FILES = 200;

  /** By section, subsection if any, and name. */
  private final Map<List<String>, List<String>> values = new HashMap<>();

  private final String paths;
  private int filesRead;

  /** Reads the files that KRB5_CONFIG lists, or /etc/krb5.conf. A missing file is skipped. */
  Krb5Conf(Config config) throws KerberosException {
    paths = config.environment("KRB5_CONFIG").orElse("/etc/krb5.conf");
    for (String path : paths.split(File.pathSeparator, -1)) {
      read(new File(path));
    }
  }

  /** A setting of the section libdefaults. */
  Optional<String> setting(String name) {
    return all("libdefaults", name).stream().findFirst();
  }

  List<String> kdcs(String realm) {
    return all("realms", realm, "kdc");
  }

  boolean findsKdcsInDns() {
    String value = setting("dns_lookup_kdc").or(() -> setting("dns_fallback")).orElse("true");
    return !Set.of("false", "no", "n", "nil", "0", "off").contains(value.toLowerCase(Locale.ROOT));
  }

  /** The realm that the section domain_realm gives for the host, or for its nearest domain. */
  Optional<String> realmOf(String host) {
    for (String name = host; !name.isEmpty(); ) {
      List<String> realms = all("domain_realm", name);
      if (!realms.isEmpty()) {
        return Optional.of(realms.get(0));
      }
      int dot = name.indexOf('.');
      name = dot < 0 ? "" : name.substring(Math.max(dot, 1));
    }
    return Optional.empty();
  }

  private List<String> all(String... path) {
    return values.getOrDefault(List.of(path), List.of());
  }

  private void read(File file) throws KerberosException {
    if (++filesRead > MAX_FILES) {
      throw new KerberosException(
          paths
              + " includes more than "
              + MAX_FILES
              + " files. Look for a file that includes itself");
    }
    File[] entries = file.listFiles();
    if (entries != null) {
      Arrays.sort(entries);
      for (File entry : entries) {
        if (entry.isFile() && entry.getName().matches("[\\w-]+|[^.].*\\.conf")) {
          read(entry);
        }
      }
    } else if (file.canRead()) {
      try {
        parse(TextFile.read(file.toPath(), Limits.CONFIG_FILE_BYTES));
      } catch (CodException e) {
        throw new KerberosException(e.getMessage());
      }
    }
  }

  private void parse(String text) throws KerberosException {
    List<String> path = new ArrayList<>();
    for (String raw : text.split("\n", -1)) {
      String line = raw.replace('\u00a0', ' ').strip(); // As pasted from a web page.
      int equals = line.indexOf('=');
      if (line.startsWith("#") || line.startsWith(";")) {
        continue;
      }
      if (line.matches("include(dir)?\\s+[^=\\s].*")) {
        read(new File(line.split("\\s+", 2)[1]));
      } else if (line.startsWith("[") && line.contains("]")) {
        path = new ArrayList<>(List.of(line.substring(1, line.indexOf(']'))));
      } else if (line.startsWith("}") && path.size() > 1) {
        path.remove(path.size() - 1);
      } else if (equals > 0 && path.size() < Limits.CONFIG_INCLUDE_DEPTH) {
        path.add(line.substring(0, equals).replace("*", "").strip());
        String value = line.substring(equals + 1).strip();
        // With no value, the brace that opens a subsection is on the next line.
        if (!value.isEmpty() && !value.startsWith("{")) {
          values.computeIfAbsent(List.copyOf(path), key -> new ArrayList<>()).add(plain(value));
          path.remove(path.size() - 1);
        }
      }
    }
  }

  /** The value without quotes, and without a comment after it. */
  private static String plain(String value) {
    int close = value.indexOf('"', 1);
    return value.startsWith("\"") && close > 0
        ? value.substring(1, close)
        : value.split("\\s[#;]", 2)[0].strip();
  }

  @Override
  public String toString() {
    return paths;
  }
}
