package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Starts each line of one stream with the name of a slot. */
final class LineLabels {
  private final byte[] label;
  private boolean labelIsDue = true;

  LineLabels(String slot) {
    label = (slot + ": ").getBytes(UTF_8);
  }

  /** The stream's next bytes, with their labels. */
  byte[] addTo(byte[] bytes) {
    var lines = new ByteArrayOutputStream();
    for (int start = 0, end = 0; start < bytes.length; start = end) {
      if (labelIsDue) {
        lines.writeBytes(label);
      }
      do {
        labelIsDue = bytes[end++] == '\n';
      } while (!labelIsDue && end < bytes.length);
      lines.write(bytes, start, end - start);
    }
    return lines.toByteArray();
  }

  boolean isInLine() {
    return !labelIsDue;
  }
}
