package org.condorcod.internal.config;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.condorcod.internal.text.Limits;
import org.jspecify.annotations.Nullable;

/** Where settings come from, in HTCondor's order (condor_config.cpp). The last one wins. */
final class Sources {
  private static final String VARIABLE_PREFIX = "_CONDOR_";
  private static final String AUTO_USE = "AUTO_USE_";

  private final Settings settings;
  private final Parser parser;
  private final Macros macros;

  Sources(Settings settings, Parser parser) {
    this.settings = settings;
    this.parser = parser;
    this.macros = parser.macros();
  }

  void readAll(Map<String, String> overrides) {
    String named = settings.environment().getOrDefault("CONDOR_CONFIG", "");
    if (!named.equalsIgnoreCase("ONLY_ENV")) {
      readRoot(named.isEmpty() ? usualRoot() : named);
      String folders = macros.value("LOCAL_CONFIG_DIR");
      readFolders(folders);
      readLocalFiles();
      // A list that has changed is read once more, the folders that were in it before included.
      if (!macros.value("LOCAL_CONFIG_DIR").equals(folders)) {
        readFolders(macros.value("LOCAL_CONFIG_DIR"));
      }
      readUserFile();
    }
    readVariables();
    useAutomaticTemplates();
    for (Map.Entry<String, String> override : overrides.entrySet()) {
      parser.define(override.getKey(), override.getValue().strip(), "set by the program");
      settings.dropPrefixed(override.getKey());
    }
  }

  private @Nullable String usualRoot() {
    for (String place : List.of("/etc/condor", "/usr/local/etc", "$(TILDE)", "C:\\condor")) {
      File folder = new File(macros.expand(place));
      File file = new File(folder, "condor_config");
      if (folder.isAbsolute() && file.canRead()) {
        return file.getPath();
      }
    }
    return null;
  }

  private void readRoot(@Nullable String root) {
    if (root != null) {
      String folder = new File(root).getParent();
      settings.define("CONFIG_ROOT", folder == null ? "." : folder, root);
      parser.read(root, true, "CONDOR_CONFIG");
    }
  }

  private void readFolders(String folders) {
    boolean required = localFilesRequired();
    for (String folder : Values.words(folders)) {
      String[] names = new File(folder).list();
      if (names == null) {
        continue;
      }
      Arrays.sort(names);
      ExcludedFiles excluded = new ExcludedFiles(settings, macros);
      for (String name : names) {
        File file = new File(folder, name);
        if (!file.isDirectory() && !excluded.contains(name)) {
          parser.read(file.getPath(), required, settings.describe("LOCAL_CONFIG_DIR"));
        }
      }
    }
  }

  /** Each of these files may change the list, which then goes on with those not yet read. */
  private void readLocalFiles() {
    boolean required = localFilesRequired();
    Set<String> done = new HashSet<>();
    for (String next = nextLocalFile(done); next != null; next = nextLocalFile(done)) {
      if (done.size() == Limits.CONFIG_FILES) {
        throw macros.tooMuch("leads to more than " + Limits.CONFIG_FILES + " files");
      }
      done.add(next);
      parser.read(next, required, settings.describe("LOCAL_CONFIG_FILE"));
    }
  }

  private @Nullable String nextLocalFile(Set<String> done) {
    String value = macros.value("LOCAL_CONFIG_FILE");
    macros.spend(value.length());
    List<String> left = new ArrayList<>(value.endsWith("|") ? List.of(value) : Values.words(value));
    left.removeAll(done);
    return left.isEmpty() ? null : left.get(0);
  }

  private boolean localFilesRequired() {
    return !Boolean.FALSE.equals(Values.truth(macros.value("REQUIRE_LOCAL_CONFIG_FILE")));
  }

  /** Root has no such file, so that a user's HOME, kept by sudo, cannot configure it. */
  private void readUserFile() {
    String name = macros.value("USER_CONFIG_FILE");
    if (name.isEmpty() || macros.value("USERNAME").equals("root")) {
      return;
    }
    String home = settings.environment().getOrDefault("HOME", System.getProperty("user.home", ""));
    File file = new File(name).isAbsolute() ? new File(name) : new File(home + "/.condor", name);
    parser.read(file.getPath(), false, settings.describe("USER_CONFIG_FILE"));
  }

  private void readVariables() {
    for (Map.Entry<String, String> variable : new TreeMap<>(settings.environment()).entrySet()) {
      String name = variable.getKey();
      if (name.regionMatches(true, 0, VARIABLE_PREFIX, 0, VARIABLE_PREFIX.length())) {
        String setting = name.substring(VARIABLE_PREFIX.length());
        parser.define(setting, variable.getValue().strip(), "the variable " + name);
      }
    }
  }

  /** {@code AUTO_USE_CATEGORY_TEMPLATE = condition} uses a template after all files are read. */
  private void useAutomaticTemplates() {
    Set<String> triggers = new TreeSet<>();
    for (String key : settings.keys()) {
      if (key.startsWith(AUTO_USE) && key.indexOf('_', AUTO_USE.length()) > 0) {
        triggers.add(key);
      }
    }
    for (String key : triggers) {
      String place = String.valueOf(settings.origin(key));
      macros.at(place);
      int split = key.indexOf('_', AUTO_USE.length());
      if (new Conditionals(macros, parser.warnings()).holds("$(" + key + ")", place)) {
        parser.use(key.substring(AUTO_USE.length(), split), key.substring(split + 1), place);
      }
    }
  }
}
