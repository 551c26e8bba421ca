package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.transfer.FileTrees;

/**
 * A job's folder on a file system that both machines may have, for starters that serve no files.
 * The job may run under another account, so anyone may write there who knows the folder's random
 * name; the folder above it cannot be listed.
 */
record SharedFolderChannel(Path folder) implements JobChannel {
  private static final Log LOG = Log.of(SharedFolderChannel.class);

  /** Makes the folder in the working folder; or in the temporary one, if that is read-only. */
  static Optional<SharedFolderChannel> create(Path workingFolder) {
    for (Path parent : List.of(workingFolder, Path.of(System.getProperty("java.io.tmpdir")))) {
      try {
        Path outer = Files.createTempDirectory(parent, ".condor_cod-").toAbsolutePath();
        Path inner = Files.createDirectory(outer.resolve(UUID.randomUUID().toString()));
        FileTrees.permit(inner, "rwxrwxrwx");
        FileTrees.permit(outer, "rwx--x--x");
        return Optional.of(new SharedFolderChannel(inner));
      } catch (IOException e) {
        LOG.debug(() -> "Cannot make a folder in " + parent);
      }
    }
    return Optional.empty();
  }

  /** Whether the job has found the folder. Listing it makes NFS drop what it has cached. */
  boolean isInUse() {
    String[] names = folder.toFile().list();
    return names != null && List.of(names).contains("status");
  }

  @Override
  public long[] sizes(List<String> files, Deadline deadline) {
    long[] sizes = new long[files.size()];
    for (int i = 0; i < sizes.length; i++) {
      try (RandomAccessFile file = open(files.get(i))) {
        sizes[i] = file.length();
      } catch (IOException e) {
        throw failure(e);
      }
    }
    return sizes;
  }

  @Override
  public byte[] read(String name, long offset, int count, Deadline deadline) {
    try (RandomAccessFile file = open(name)) {
      byte[] bytes = new byte[(int) Math.max(0, Math.min(count, file.length() - offset))];
      file.seek(offset);
      file.readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public boolean raise(String flag, Deadline deadline) {
    return false;
  }

  @Override
  public boolean tell(String name, String word) {
    send(name, (word + "\n").getBytes(US_ASCII));
    return true;
  }

  @Override
  public int pieceBytes() {
    return 1 << 20;
  }

  @Override
  public void stopSending() {}

  @Override
  public void send(String name, byte[] bytes) {
    Path part = folder.resolve(name + ".part");
    try {
      try (var out = new FileOutputStream(part.toFile())) {
        out.write(bytes);
      }
      FileTrees.permit(part, "rw-r--r--");
      Files.move(part, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    FileTrees.delete(Objects.requireNonNull(folder.getParent()));
  }

  /** Opened anew each time, which is when NFS looks for changes. An interrupt does not close it. */
  private RandomAccessFile open(String name) throws IOException {
    return new RandomAccessFile(folder.resolve(name).toFile(), "r");
  }

  /** The folder's name is secret, so the JDK's message is left out. */
  private static CodException failure(IOException cause) {
    return cause instanceof FileNotFoundException
        ? JobChannel.filesGone()
        : new CodException(
            Reason.FILE_ERROR, "Cannot use the shared folder for the job's files. Is it full?");
  }
}
