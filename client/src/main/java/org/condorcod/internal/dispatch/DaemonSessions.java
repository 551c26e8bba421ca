package org.condorcod.internal.dispatch;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.error.CodException;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.security.Session;
import org.condorcod.internal.security.SessionFolder;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.internal.wire.Command;
import org.jspecify.annotations.Nullable;

/** What concurrent calls to one daemon share: its sessions, one handshake, and a call limit. */
final class DaemonSessions {
  private final DaemonAddress address;
  private final @Nullable SessionFolder folder;
  private final @Nullable Method firstMethod;
  private final CallLimiter commands = CallLimiter.forCommands();
  private final CallLimiter queries = CallLimiter.forQueries();

  private final List<Session> sessions = new ArrayList<>();
  private boolean loaded;
  private boolean resumes = true;
  private @Nullable Handshake underWay;

  private static final class Handshake {
    final Thread thread = Thread.currentThread();
    final Command command;
    @Nullable CodException failure;

    Handshake(Command command) {
      this.command = command;
    }
  }

  DaemonSessions(
      DaemonAddress address, @Nullable SessionFolder folder, @Nullable Method firstMethod) {
    this.firstMethod = firstMethod;
    this.address = address;
    this.folder = folder;
  }

  DaemonAddress address() {
    return address;
  }

  /** The method to try before the daemon's own first choice, if any. */
  @Nullable Method firstMethod() {
    return firstMethod;
  }

  CallLimiter limiter(Command command) {
    return command == Command.QUERY_STARTD_ADS ? queries : commands;
  }

  /**
   * A session for the command, waiting for another call's handshake if necessary. Null means that
   * the caller is to make one, and must then call {@link #handshakeEnded}.
   */
  synchronized @Nullable Session sessionFor(Command command, Deadline deadline) {
    if (!loaded && folder != null) {
      sessions.addAll(folder.load(address));
      loaded = true;
    }
    while (resumes) {
      for (Session session : sessions) {
        if (session.serves(command)) {
          return session;
        }
      }
      Handshake other = underWay;
      if (other == null) {
        underWay = new Handshake(command);
        break;
      }
      CallLimiter.await(this, Long.MAX_VALUE, deadline);
      if (other.failure != null && other.command == command) {
        throw new CodException(other.failure.reason(), other.failure.getMessage(), other.failure);
      }
    }
    return null;
  }

  /** Wakes the waiting calls. They share a failure that each of them would also get. */
  synchronized void handshakeEnded(@Nullable CodException failure) {
    if (underWay != null && underWay.thread.equals(Thread.currentThread())) {
      underWay.failure = failure != null && isLasting(failure) ? failure : null;
      underWay = null;
      notifyAll();
    }
  }

  private static boolean isLasting(CodException failure) {
    return switch (failure.reason()) {
      case AUTHENTICATION_FAILED, NOT_AUTHORIZED, SECURITY_MISMATCH, DAEMON_NOT_FOUND -> true;
      default -> false;
    };
  }

  /**
   * Keeps a new session, unless the daemon cannot say when it has forgotten one: its hang-up would
   * then look like a lost reply, and the command could be neither repeated nor safely reported as
   * failed.
   */
  synchronized void keep(Session session) {
    resumes = session.confirmable() && !session.id().isEmpty() && !session.expired();
    if (resumes) {
      sessions.removeIf(old -> old.expired() || session.commands().containsAll(old.commands()));
      sessions.add(session);
      save();
    }
  }

  synchronized void forget(Session session) {
    if (sessions.remove(session)) {
      save();
    }
  }

  private void save() {
    if (folder != null) {
      folder.save(address, sessions);
    }
  }
}
