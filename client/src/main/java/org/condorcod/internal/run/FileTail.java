package org.condorcod.internal.run;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** Copies what is added to a file to a stream, which other tails may share. */
final class FileTail {
  private static final int CHUNK = 1 << 16;

  private final Path file;
  private final OutputStream out;
  private long position;
  private boolean inLine;

  FileTail(Path file, OutputStream out) {
    this.file = file;
    this.out = out;
  }

  /** Copies what has come, but holds back an unfinished last line if asked to. */
  void copy(boolean wholeLines) {
    // Opened anew each time, which is when NFS looks for changes.
    try (var in = new RandomAccessFile(file.toFile(), "r")) {
      for (long end = in.length(); position < end; ) {
        byte[] chunk = new byte[(int) Math.min(CHUNK, end - position)];
        in.seek(position);
        in.readFully(chunk);
        int length = wholeLines ? lengthOfLines(chunk) : chunk.length;
        if (length == 0) {
          return;
        }
        write(chunk, length);
        position += length;
      }
    } catch (FileNotFoundException e) {
      return; // The job has tidied its working folder.
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Copies the rest, and ends an unfinished line if asked to, lest another tail's join it. */
  void finish(boolean wholeLines) {
    synchronized (out) {
      copy(false);
      if (wholeLines && inLine) {
        write(new byte[] {'\n'}, 1);
      }
    }
  }

  private void write(byte[] bytes, int length) {
    synchronized (out) {
      try {
        out.write(bytes, 0, length);
        out.flush();
      } catch (IOException e) {
        throw failure(e);
      }
    }
    inLine = bytes[length - 1] != '\n';
  }

  private static CodException failure(IOException e) {
    return new CodException(
        Reason.FILE_ERROR, "Cannot relay the job's output: " + e.getMessage(), e);
  }

  private static int lengthOfLines(byte[] chunk) {
    int length = chunk.length;
    while (length > 0 && chunk[length - 1] != '\n') {
      length--;
    }
    return length == 0 && chunk.length == CHUNK ? CHUNK : length;
  }
}
