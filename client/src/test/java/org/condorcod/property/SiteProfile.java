package org.condorcod.property;

import java.util.List;
import java.util.stream.Collectors;

/** What a site's {@code USER_JOB_WRAPPER} can do to a job without meaning harm. */
final class SiteProfile {
  /** Settings of the usual tools, and names that any shell script might use for its own ends. */
  private static final List<String> VARIABLES =
      List.of(
          "TIME_STYLE=long-iso",
          "BLOCK_SIZE=human-readable",
          "LS_BLOCK_SIZE=1M",
          "QUOTING_STYLE=c",
          "POSIXLY_CORRECT=1",
          "TAR_OPTIONS='--verbose --touch --exclude=*a*'",
          "TAPE=/dev/null",
          "GREP_OPTIONS=--color=always",
          "CDPATH=/usr:/",
          "TZ=XXX-13:45",
          "LC_ALL=C.UTF-8",
          "COLUMNS=20",
          "TMPDIR=/nowhere",
          "PYTHONINSPECT=1",
          "status=site",
          "folder=/usr",
          "job=1",
          "work=/usr",
          "scratch=/usr",
          "program=site",
          "input=site",
          "output=site",
          "size=x",
          "name='two  words'",
          "file=site",
          "path=site",
          "pid=1",
          "lease=0",
          "claim=site",
          "signal=site",
          "line=site",
          "i=x",
          "n=x");

  static final String PLAIN = "#!/bin/sh\nexec \"$@\"\n";

  static final String AWKWARD =
      "#!/bin/sh\numask 077\nexport " + String.join(" ", VARIABLES) + "\nexec \"$@\"\n";

  /** A command that prints them all. HTCondor has a TMPDIR of its own for each job. */
  static final String PRINT_VARIABLES =
      VARIABLES.stream()
          .map(variable -> variable.substring(0, variable.indexOf('=')))
          .filter(name -> !name.equals("TMPDIR"))
          .map(name -> name + "=${" + name + "-unset}")
          .collect(Collectors.joining("\" \"", "printf '%s\\n' \"", "\""));

  private SiteProfile() {}
}
