package org.condorcod.internal.run;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A command line, and where its output goes. */
public record ProgramSpec(
    List<String> command,
    Path directory,
    Map<String, String> environment,
    OutputStream out,
    OutputStream err) {}
