package org.condorcod.internal.config;

import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.condorcod.internal.text.MeteredText;
import org.jspecify.annotations.Nullable;

/** The files of a configuration folder that are skipped, such as editors' backups. */
final class ExcludedFiles {
  private static final String SETTING = "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP";

  /** The default pattern, spelled out so that the usual start-up loads no regex engine. */
  private static final List<String> USUAL_ENDINGS =
      Values.words("~ .pl .py .sh .rpmsave .rpmnew .dpkg-old .dpkg-dist .cfsaved");

  private final Macros macros;
  private final boolean usual;
  private final @Nullable Pattern pattern;

  ExcludedFiles(Settings settings, Macros macros) {
    this.macros = macros;
    String text = macros.value(SETTING);
    this.usual = text.equals(Defaults.EXCLUDED_FILES);
    macros.at(settings.describe(SETTING));
    try {
      this.pattern = usual || text.isEmpty() ? null : Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw macros.invalid("not a regular expression: " + e.getDescription() + ". Correct it.");
    }
  }

  boolean contains(String name) {
    if (!usual) {
      return pattern != null && pattern.matcher(new MeteredText(name, macros::spend)).find();
    }
    for (String ending : USUAL_ENDINGS) {
      if (name.endsWith(ending)) {
        return true;
      }
    }
    return name.startsWith(".") || name.startsWith("#");
  }
}
