package org.condorcod.internal.config;

import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A version of HTCondor, as {@code if version} compares it. A missing patch number is -1. */
record Version(int major, int minor, int patch) {
  private static final Version NEWEST_KNOWN = new Version(25, 14, 1);
  private static final String LIBRARY = "libcondor_utils_";

  /** The version that the files are read as, given the value of {@code CONDOR_VERSION}. */
  static Version of(String setting) {
    Version version = parse(setting);
    return version == null ? NEWEST_KNOWN : version;
  }

  /**
   * The version installed under that folder, else the newest that we know. The name of HTCondor's
   * library tells it, with no program run.
   */
  static Version installedIn(String releaseDir) {
    for (String folder : List.of("lib", "lib64")) {
      String[] names = new File(releaseDir, folder).list();
      for (String name : names == null ? new String[0] : names) {
        int dot = name.indexOf('.');
        if (name.startsWith(LIBRARY) && dot > 0) {
          Version version = parse(name.substring(LIBRARY.length(), dot).replace('_', '.'));
          if (version != null) {
            return version;
          }
        }
      }
    }
    return NEWEST_KNOWN;
  }

  /** Reads "23.10" or "23.10.1"; null for anything else. */
  static @Nullable Version parse(String text) {
    List<String> parts = Values.split(text, '.');
    if (parts.size() < 2) {
      return null;
    }
    try {
      return new Version(
          Integer.parseInt(parts.get(0)),
          Integer.parseInt(parts.get(1)),
          parts.size() > 2 ? Integer.parseInt(parts.get(2)) : -1);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** Negative if this is the older. A version with no patch number equals all its patches. */
  int compareWith(Version other) {
    if (major != other.major) {
      return Integer.compare(major, other.major);
    }
    if (minor != other.minor) {
      return Integer.compare(minor, other.minor);
    }
    return patch < 0 || other.patch < 0 ? 0 : Integer.compare(patch, other.patch);
  }

  @Override
  public String toString() {
    return major + "." + minor + (patch < 0 ? "" : "." + patch);
  }
}
