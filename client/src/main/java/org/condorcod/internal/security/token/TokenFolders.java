package org.condorcod.internal.security.token;

import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.condorcod.internal.config.Config;

/** Where tokens are looked for, and in what order (condor_auth_passwd.cpp). */
public final class TokenFolders {
  private final Config config;

  /** The folders that this configuration names. Nothing is read yet. */
  public TokenFolders(Config config) {
    this.config = config;
  }

  /**
   * {@code SEC_TOKEN_DIRECTORY} alone, if it is set. Otherwise the folder that HTCondor's tools
   * read (the system's for root, the user's own for others), and then the other one.
   */
  public List<File> folders() {
    Optional<String> chosen = config.get("SEC_TOKEN_DIRECTORY");
    if (chosen.isPresent()) {
      return List.of(new File(chosen.get()));
    }
    Set<File> folders = new LinkedHashSet<>();
    Optional<String> system = config.get("SEC_TOKEN_SYSTEM_DIRECTORY");
    if (system.isPresent() && "root".equals(System.getProperty("user.name"))) {
      folders.add(new File(system.get()));
    }
    String account = System.getProperty("user.home");
    for (String home : List.of(config.environment("HOME").orElse(account), account)) {
      // For a uid with no account Java says "?", which would name a folder in the working one.
      if (!home.equals("?")) {
        folders.add(new File(home, ".condor/tokens.d"));
      }
    }
    if (system.isPresent() && new File(system.get()).canRead()) {
      folders.add(new File(system.get()));
    }
    return List.copyOf(folders);
  }

  /**
   * The files to read, each folder's by name. HTCondor skips a file that others may read or write.
   * Here it comes last, so that wherever HTCondor finds a token we find the same one.
   */
  List<Path> files(Consumer<String> skipped) {
    List<Path> files = new ArrayList<>();
    List<Path> exposed = new ArrayList<>();
    if (folders().isEmpty()) {
      skipped.accept(
          "this user has no home folder, and neither HOME nor SEC_TOKEN_DIRECTORY is set");
    }
    for (File folder : folders()) {
      File[] entries = folder.listFiles();
      if (entries == null || entries.length == 0) {
        String problem = entries != null ? " is empty" : " cannot be read as a folder";
        skipped.accept(folder + (folder.exists() ? problem : " does not exist"));
        continue;
      }
      Arrays.sort(entries);
      for (File entry : entries) {
        if (config.excludesFile(entry.getName())) {
          skipped.accept(entry + " has a name that LOCAL_CONFIG_DIR_EXCLUDE_REGEXP excludes");
        } else if (!entry.isFile()) {
          skipped.accept(entry + " is not a file");
        } else {
          (isExposed(entry.toPath()) ? exposed : files).add(entry.toPath());
        }
      }
    }
    files.addAll(exposed);
    return files;
  }

  static boolean isExposed(Path file) {
    try {
      return !Collections.disjoint(
          Files.getPosixFilePermissions(file),
          List.of(GROUP_READ, GROUP_WRITE, OTHERS_READ, OTHERS_WRITE));
    } catch (IOException | UnsupportedOperationException e) {
      return false; // reading it will tell; and Windows has no modes
    }
  }
}
