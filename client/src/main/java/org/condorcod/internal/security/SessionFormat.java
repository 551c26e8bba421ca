package org.condorcod.internal.security;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;
import org.condorcod.internal.wire.Cipher;
import org.condorcod.internal.wire.Command;
import org.condorcod.internal.wire.Protection;
import org.jspecify.annotations.Nullable;

/**
 * Sessions as bytes. A checksum ends them, because a damaged key would show only as a hang-up after
 * the command had been sent.
 */
final class SessionFormat {
  /** However long the daemon would keep a session, no later process resumes it after this. */
  static final long LIFETIME_MILLIS = Policy.DEFAULT_SESSION.toMillis();

  private static final int VERSION = 1;

  private final Policy policy;

  SessionFormat(Policy policy) {
    this.policy = policy;
  }

  byte[] encode(List<Session> sessions) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeByte(VERSION);
    out.writeByte(sessions.size());
    for (Session session : sessions) {
      write(out, session);
    }
    out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    return bytes.toByteArray();
  }

  /** The sessions that have not expired, and whose credential has not changed. */
  List<Session> decode(byte[] bytes) throws IOException {
    int length = bytes.length - Integer.BYTES;
    if (length < 1
        || bytes[0] != VERSION
        || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
      throw new IOException("the file is damaged, or of another version");
    }
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, 1, length - 1));
    List<Session> sessions = new ArrayList<>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      byte[] credential = readBytes(in);
      Session session = read(in);
      if (!session.expired()
          && session.expiresAtMillis() <= System.currentTimeMillis() + LIFETIME_MILLIS
          && Arrays.equals(credential, session.credential(policy))) {
        sessions.add(session);
      }
    }
    return sessions;
  }

  private void write(DataOutputStream out, Session session) throws IOException {
    Peer peer = session.peer();
    Protection protection = session.protection();
    writeBytes(out, session.credential(policy));
    out.writeUTF(session.id());
    out.writeUTF(peer.cipher());
    if (protection != null) {
      writeBytes(out, protection.key());
      out.writeBoolean(protection.encrypted());
      out.writeBoolean(protection.integrity());
    }
    out.writeUTF(peer.user());
    out.writeUTF(peer.version());
    out.writeUTF(peer.method());
    out.writeByte(session.commands().size());
    for (Command command : session.commands()) {
      out.writeInt(command.code());
    }
    out.writeLong(
        Math.min(session.expiresAtMillis(), System.currentTimeMillis() + LIFETIME_MILLIS));
  }

  private static Session read(DataInputStream in) throws IOException {
    return new Session(
        in.readUTF(),
        readProtection(in),
        in.readUTF(),
        in.readUTF(),
        in.readUTF(),
        readCommands(in),
        in.readLong());
  }

  private static @Nullable Protection readProtection(DataInputStream in) throws IOException {
    Optional<Cipher> cipher = Cipher.named(in.readUTF());
    return cipher.isEmpty()
        ? null
        : new Protection(cipher.get(), readBytes(in), in.readBoolean(), in.readBoolean());
  }

  private static Set<Command> readCommands(DataInputStream in) throws IOException {
    Set<Command> commands = EnumSet.noneOf(Command.class);
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      Optional<Command> command = Command.of(in.readInt());
      if (command.isPresent()) {
        commands.add(command.get());
      }
    }
    return commands;
  }

  private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeByte(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(DataInputStream in) throws IOException {
    return in.readNBytes(in.readUnsignedByte());
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
