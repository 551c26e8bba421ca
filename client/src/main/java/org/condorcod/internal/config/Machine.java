package org.condorcod.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The macros that HTCondor detects. Nothing is looked up until its macro is read. */
final class Machine {
  private final String user;
  private final LocalHost host = new LocalHost();

  Machine(String user) {
    this.user = user;
  }

  /** A macro that no file can redefine; null if the key is not one. */
  @Nullable String fixed(String key, Macros macros) {
    return switch (key) {
      case "SUBSYSTEM", "LOCALNAME" -> "TOOL";
      case "USERNAME" -> user;
      case "HOSTNAME" -> host.shortName(macros);
      case "FULL_HOSTNAME" -> host.fullName(macros);
      case "IP_ADDRESS", "IPV4_ADDRESS" -> LocalHost.address(macros, 4);
      case "IPV6_ADDRESS" -> LocalHost.address(macros, 16);
      case "PID" -> Long.toString(ProcessHandle.current().pid());
      default -> null;
    };
  }

  /** A detected macro that a file may redefine; null if the key is not one. */
  @Nullable String detected(String key, Macros macros) {
    return switch (key) {
      case "TILDE" -> account("condor", 5);
      case "REAL_UID" -> account(user, 2);
      case "REAL_GID" -> account(user, 3);
      case "CONDORISADMIN" -> Boolean.toString(user.equals("root"));
      case "CONDOR_VERSION" -> Version.installedIn(macros.value("RELEASE_DIR")).toString();
      case "DETECTED_CPUS", "DETECTED_CORES", "DETECTED_CPUS_LIMIT" ->
          Integer.toString(Runtime.getRuntime().availableProcessors());
      case "ARCH" -> architecture();
      case "OPSYS" -> system();
      case "ISWINDOWS" -> Boolean.toString(system().equals("WINDOWS"));
      case "OPSYSNAME", "OPSYSSHORTNAME" -> distribution();
      case "OPSYSMAJORVER" -> Values.split(release("VERSION_ID"), '.').get(0);
      case "OPSYSANDVER" -> "$(OPSYSSHORTNAME)$(OPSYSMAJORVER:0)";
      default -> null;
    };
  }

  /** The lines of a file of the operating system's; none where it has no such file. */
  static List<String> systemFile(String path) {
    try {
      return Values.split(new String(Files.readAllBytes(Path.of(path)), UTF_8), '\n');
    } catch (IOException e) {
      return List.of();
    }
  }

  private static @Nullable String account(String name, int field) {
    for (String line : systemFile("/etc/passwd")) {
      if (line.startsWith(name + ":")) {
        List<String> fields = Values.split(line, ':');
        return field < fields.size() ? fields.get(field) : null;
      }
    }
    return null;
  }

  private static String architecture() {
    String name = System.getProperty("os.arch", "");
    return name.equals("amd64") || name.equals("x86_64") ? "X86_64" : name;
  }

  private static String system() {
    String name = System.getProperty("os.name", "").toUpperCase(Locale.ROOT);
    return name.startsWith("WINDOWS") ? "WINDOWS" : name.startsWith("MAC") ? "macOS" : name;
  }

  private static String distribution() {
    return switch (release("ID")) {
      case "almalinux" -> "AlmaLinux";
      case "centos" -> "CentOS";
      case "debian" -> "Debian";
      case "fedora" -> "Fedora";
      case "rhel" -> "RedHat";
      case "rocky" -> "Rocky";
      case "ubuntu" -> "Ubuntu";
      default -> system();
    };
  }

  private static String release(String field) {
    for (String line : systemFile("/etc/os-release")) {
      if (line.startsWith(field + "=")) {
        return line.substring(field.length() + 1).replace("\"", "");
      }
    }
    return "";
  }
}
