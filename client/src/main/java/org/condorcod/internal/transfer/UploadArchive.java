package org.condorcod.internal.transfer;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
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
  private final PieceBuffer pieces = new PieceBuffer();
  private final TarArchiveOutputStream tar = new TarArchiveOutputStream(pieces, "UTF-8");
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private @Nullable UploadFile file;
  private int index;
  private boolean finished;

  private long returned;

  /** Where in the stream the latest file's contents begin, and their size in the list. */
  private long contentStart;

  private long contentSize;
  private long earlierContent;

  public UploadArchive(UploadList list) {
    folders = list.folders();
    files = list.files();
    // Busybox reads no times from pax headers, and old Pythons cannot take names from them.
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
    tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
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
    return !finished || pieces.hasOverflow();
  }

  /** The next bytes: exactly {@code most}, but for the last piece. */
  public byte[] next(int most) {
    pieces.begin(most);
    while (pieces.room() > 0 && index < entryCount()) {
      UploadList.Entry entry = currentEntry();
      try {
        if (file == null) {
          begin(entry);
        } else {
          copy(file);
        }
      } catch (IOException e) {
        throw UploadList.unreadable(entry.source(), e);
      }
    }
    if (pieces.room() > 0 && !finished) {
      finish();
    }
    byte[] piece = pieces.take();
    returned += piece.length;
    return piece;
  }

  /** How much of the files' contents has been returned. It ends at {@link UploadList#bytes}. */
  public long fileBytes() {
    return earlierContent + Math.max(0, Math.min(contentSize, returned - contentStart));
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

  private static int writable(int mode) {
    return mode | Attributes.OWNER | ((mode & 0200) == 0 ? STICKY : 0);
  }

  private void begin(UploadList.Entry entry) throws IOException {
    Path source = entry.source();
    var version = new FileVersion(source);
    var header = new TarArchiveEntry(entry.isFolder() ? entry.name() + "/" : entry.name());
    header.setMode(index < folders.size() ? writable(version.mode()) : version.mode());
    header.setLastModifiedTime(version.modified());
    header.setSize(entry.isFolder() ? 0 : version.size());
    tar.putArchiveEntry(header);
    countFrom(entry.size());
    if (entry.isFolder()) {
      endEntry();
    } else {
      file = new UploadFile(source, version);
    }
  }

  private void copy(UploadFile from) throws IOException {
    tar.write(buffer, 0, from.read(buffer, pieces.room()));
    if (from.isAtEnd()) {
      from.close();
      file = null;
      endEntry();
    }
  }

  private void endEntry() throws IOException {
    tar.closeArchiveEntry();
    index++;
  }

  private void countFrom(long size) {
    earlierContent += contentSize;
    contentStart = tar.getBytesWritten();
    contentSize = size;
  }

  private void finish() {
    try {
      var end = new TarArchiveEntry(END);
      end.setModTime(0);
      tar.putArchiveEntry(end);
      tar.closeArchiveEntry();
      tar.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    countFrom(0);
    finished = true;
  }
}
