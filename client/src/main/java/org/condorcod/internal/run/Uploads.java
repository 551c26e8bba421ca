package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.List;
import org.condorcod.internal.helper.Script;

/**
 * Cuts one copy's command and uploads into messages that each fit into a job's ad. A message is a
 * series of records: a line {@code KIND SIZE NAME}, and then that many bytes. See {@code
 * unpacking.sh}.
 */
final class Uploads {
  /** Room for the lines around a file's last bytes, with a long name. */
  private static final int HEADER_BYTES = 48 << 10;

  /** The bytes of a message, and how many of them are the contents of files. */
  @SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
  record Message(byte[] bytes, long fileBytes) {}

  private final ByteBuffer command;
  private final List<UploadList.Entry> entries;
  private int entry;
  private long offset;
  private boolean complete;

  Uploads(byte[] command, UploadList list) {
    this.command = ByteBuffer.wrap(command);
    this.entries = list.entries();
  }

  boolean hasNext() {
    return !complete;
  }

  Message next() {
    var message = new ByteArrayOutputStream();
    if (command.hasRemaining()) {
      byte[] part = new byte[Math.min(command.remaining(), room(message))];
      command.get(part);
      add(message, "command", "-", part);
    }
    long fileBytes = 0;
    while (entry < entries.size() && room(message) > 0) {
      fileBytes += addPart(message, entries.get(entry));
    }
    complete = !command.hasRemaining() && entry == entries.size();
    if (complete) {
      add(message, "start", "-", new byte[0]);
    }
    return new Message(message.toByteArray(), fileBytes);
  }

  /** Adds as much of the entry as fits, and returns how much that was. */
  private int addPart(ByteArrayOutputStream message, UploadList.Entry current) {
    if (current.isFolder()) {
      add(message, "folder", current.name(), new byte[0]);
      entry++;
      return 0;
    }
    byte[] part = new byte[(int) Math.min(current.size() - offset, room(message))];
    try (var file = new RandomAccessFile(current.source().toFile(), "r")) {
      if (file.length() < current.size()) {
        throw UploadList.cannotUpload(current.source(), "it got shorter meanwhile");
      }
      file.seek(offset);
      file.readFully(part);
    } catch (IOException e) {
      throw UploadList.unreadable(current.source(), e);
    }
    add(message, "bytes", current.name(), part);
    offset += part.length;
    if (offset == current.size()) {
      if (current.runnable()) {
        add(message, "runnable", current.name(), new byte[0]);
      }
      entry++;
      offset = 0;
    }
    return part.length;
  }

  private static int room(ByteArrayOutputStream message) {
    return Script.PAYLOAD_BYTES - HEADER_BYTES - message.size();
  }

  private static void add(ByteArrayOutputStream message, String kind, String name, byte[] bytes) {
    // The shell would drop spaces at the end of a line.
    String escaped = Script.escape(name).replaceFirst(" $", "\\\\0040");
    message.writeBytes((kind + " " + bytes.length + " " + escaped + "\n").getBytes(US_ASCII));
    message.writeBytes(bytes);
  }
}
