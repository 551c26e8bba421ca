package org.condorcod.internal.transfer;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The uploads as a tar stream, made piece by piece. Each file is sent as it is when its turn comes,
 * and one that changes during its turn is a {@code FILE_ERROR}. It is for one thread at a time.
 *
 * <p>Each folder has two entries, because busybox takes its mode only from the entry that creates
 * it, and sets its time at once. First come the folders, writable; then the files; and then the
 * folders as they are, from the inside out.
 */
public final class UploadArchive implements AutoCloseable {
  /** The last entry, an empty file. {@code unpack} fails without it, and removes it. */
  private static final String END = "./.condor_cod-end";

  /** Marks a folder that {@code unpack} is to make read-only, if its tar has not. */
  private static final int STICKY = 01000;

  private static final int BUFFER_BYTES = 64 << 10;

  private final List<UploadList.Entry> folders;
  private final List<UploadList.Entry> files;
  private int index;

  /** What comes next: a header or zeros, and after those the open file's contents. */
  private ByteBuffer pending = ByteBuffer.allocate(0);

  private @Nullable UploadFile file;

  /** The listed size of the files that are done. A file's size may have changed before its turn. */
  private long doneBytes;

  public UploadArchive(UploadList list) {
    folders = list.folders();
    files = list.files();
  }

  /** The whole archive gzipped, unless that is over {@code most} bytes. */
  public static Optional<byte[]> compressed(UploadList list, int most) {
    var bytes = new ByteArrayOutputStream();
    try (var archive = new UploadArchive(list);
        var gzip = new GZIPOutputStream(bytes, BUFFER_BYTES)) {
      while (archive.hasNext() && bytes.size() <= most) {
        gzip.write(archive.next(BUFFER_BYTES));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.size() <= most ? Optional.of(bytes.toByteArray()) : Optional.empty();
  }

  public boolean hasNext() {
    return index <= entryCount() || pending.hasRemaining();
  }

  /** The next bytes: exactly {@code most}, but for the last piece. */
  public byte[] next(int most) {
    ByteBuffer piece = ByteBuffer.allocate(most);
    while (piece.hasRemaining() && hasNext()) {
      if (pending.hasRemaining()) {
        int count = Math.min(pending.remaining(), piece.remaining());
        piece.put(pending.array(), pending.position(), count);
        pending.position(pending.position() + count);
      } else if (index < entryCount()) {
        advance(currentEntry(), piece);
      } else {
        endEntry(TarHeaders.last(END));
      }
    }
    return piece.hasRemaining() ? Arrays.copyOf(piece.array(), piece.position()) : piece.array();
  }

  /** How much of the files' contents has been returned. It ends at {@link UploadList#bytes}. */
  public long fileBytes() {
    return doneBytes + (file == null ? 0 : Math.min(file.position(), currentEntry().size()));
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
  }

  private int entryCount() {
    return 2 * folders.size() + files.size();
  }

  private UploadList.Entry currentEntry() {
    int inFiles = index - folders.size();
    return inFiles >= 0 && inFiles < files.size()
        ? files.get(inFiles)
        : folders.get(Math.min(index, entryCount() - 1 - index));
  }

  private void advance(UploadList.Entry entry, ByteBuffer piece) {
    try {
      if (file == null) {
        begin(entry);
      } else if (file.readInto(piece)) {
        file.close();
        doneBytes += entry.size();
        endEntry(new byte[TarHeaders.padding(file.position())]);
      }
    } catch (IOException e) {
      throw UploadList.unreadable(entry.source(), e);
    }
  }

  private void begin(UploadList.Entry entry) throws IOException {
    Path source = entry.source();
    BasicFileAttributes version = Attributes.read(source);
    int mode = Attributes.permissions(source, version);
    FileTime modified = version.lastModifiedTime();
    if (entry.isFolder()) {
      int writable = mode | Attributes.OWNER | ((mode & 0200) == 0 ? STICKY : 0);
      endEntry(
          TarHeaders.of(entry.name() + "/", index < folders.size() ? writable : mode, modified, 0));
    } else {
      file = new UploadFile(source, version);
      pending = ByteBuffer.wrap(TarHeaders.of(entry.name(), mode, modified, version.size()));
    }
  }

  private void endEntry(byte[] lastBytes) {
    pending = ByteBuffer.wrap(lastBytes);
    file = null;
    index++;
  }
}
