package org.condorcod.stub.internal.security;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import org.condorcod.internal.text.Log;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.RandomBytes;

/**
 * FS: the client makes a folder, whose owner tells who it is (condor_auth_fs.cpp). It admits only
 * the user who runs this process.
 */
record FsMethod(String user, boolean old) implements Method {
  private static final RandomBytes RANDOM = new RandomBytes(new SecureRandom());
  private static final Log LOG = Log.of(FsMethod.class);

  @Override
  public String name() {
    return "FS";
  }

  @Override
  public int bit() {
    return 4;
  }

  @Override
  public Optional<String> authenticate(Channel channel) {
    // Current clients make the folder only if its name holds the address that they dialled.
    InetSocketAddress self = channel.localAddress();
    String address = old ? "" : self.getAddress().getHostAddress() + "_" + self.getPort() + "_";
    String unique = Base64.getEncoder().encodeToString(RANDOM.next(6)).substring(0, 6);
    String folder = "/tmp/FS_" + address + "XXX" + unique.replace('+', 'p').replace('/', 's');
    channel.putString(folder);
    channel.endMessage();
    boolean made = channel.getInt() == 0;
    channel.finishMessage();
    boolean ours = made && isOurs(Path.of(folder));
    channel.putInt(ours ? 0 : -1);
    channel.endMessage();
    return ours ? Optional.of(user) : Optional.empty();
  }

  private static boolean isOurs(Path folder) {
    try {
      var found = Files.readAttributes(folder, PosixFileAttributes.class, NOFOLLOW_LINKS);
      return found.isDirectory()
          && PosixFilePermissions.toString(found.permissions()).equals("rwx------")
          && found.owner().equals(self());
    } catch (IOException | UnsupportedOperationException e) {
      LOG.debug(() -> "FS: cannot look at " + folder + ": " + e);
      return false;
    }
  }

  /** The property user.name proves nothing; the owner of a new file does. */
  private static UserPrincipal self() throws IOException {
    Path probe = Files.createTempFile("condor-cod-stub-", "");
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
    }
  }
}
