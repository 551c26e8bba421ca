package org.condorcod.internal.run;

import java.util.Locale;
import org.condorcod.Signal;
import org.jspecify.annotations.Nullable;

/** The words that pass between the client and {@code run-job.sh}. */
final class RunProtocol {
  private RunProtocol() {}

  /** A constant that is written in lower case, with hyphens. */
  interface Word {
    String name();

    default String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** What begins a line of the status file. */
  enum Event implements Word {
    /** The program does not run in the client's folder, but in this {@link Place}. */
    FOLDER,
    /** Text that belongs to the next refusal or download. */
    NOTE,
    /** The program cannot start, for this {@link Refusal}. */
    REFUSED,
    STARTED,
    /** One more piece of this {@link Inbound} has been used up. */
    FED,
    INPUT_CLOSED,
    /** The current file of this {@link Outbound} is full, at this size. */
    FULL,
    /** The older file of this {@link Outbound} is about to be used again. */
    FREED,
    /** This {@link Outbound} has ended, after so many bytes. */
    SIZE,
    /** The rest of this {@link Outbound} could not be stored. */
    LOST,
    /** What the program left running was killed while the output was still open. */
    CUT_OFF,
    /** The output has no end, since a process that cannot be killed holds it open. */
    HELD_OPEN,
    /** The flag for this {@link Topic} and number was read by somebody else, and did not count. */
    AGAIN,
    /** So many orders have been carried out. */
    SIGNALLED,
    EXIT,
    /** The download of this index has this {@link Packing}. */
    DOWNLOAD,
    /** A task has changed a file that its worker shares with the later ones. */
    SHARED_CHANGED,
    /** Nothing more will be written. */
    END
  }

  enum Place implements Word {
    SCRATCH,
    /** The execute machine's own folder of the same path. */
    OTHER
  }

  enum Refusal implements Word {
    UPLOAD,
    NO_FOLDER,
    NO_PROGRAM,
    NO_PERMISSION,
    NO_INTERPRETER,
    LINE_ENDS,
    /** A detached job has no home that it can write to, and that outlasts it. */
    NO_HOME,
    /** The folder of an earlier detached job of the claim is still there. */
    NOT_FETCHED
  }

  /** A stream to the job. */
  enum Inbound implements Word {
    COMMAND,
    UPLOAD,
    INPUT
  }

  /** A stream from the job. */
  enum Outbound implements Word {
    OUT,
    ERR,
    FILES;

    Topic topic() {
      return Topic.valueOf(name());
    }
  }

  /** What the client acknowledges: that it is connected, has read a file, or has read all. */
  enum Topic implements Word {
    GO,
    OUT,
    ERR,
    FILES,
    SEEN;

    /** Two flags take turns, so that a late repeat is not taken for the next acknowledgement. */
    String flag(long number) {
      return word() + "-" + number % 2;
    }

    String message(long number) {
      return word() + ".told." + number;
    }
  }

  /** What the watchdog is to do. But for the first two, it sends that signal to the program. */
  enum Order implements Word {
    /** Kill the whole job, and the wrapper too. */
    END,
    /** Send TERM to all the program's processes. */
    STOP,
    HUP,
    INT,
    QUIT,
    KILL,
    USR1,
    USR2,
    TERM;

    static Order of(Signal signal) {
      return valueOf(signal.name());
    }
  }

  enum Packing implements Word {
    PACKED,
    MISSING,
    UNREADABLE,
    FAILED
  }

  /** How the client reaches the wrapper's folder. */
  enum Route implements Word {
    STARTER,
    SHARED,
    NONE
  }

  /** The constant that is written so, or null. */
  static <T extends Word> @Nullable T parse(T[] constants, String word) {
    for (T constant : constants) {
      if (constant.word().equals(word)) {
        return constant;
      }
    }
    return null;
  }
}
