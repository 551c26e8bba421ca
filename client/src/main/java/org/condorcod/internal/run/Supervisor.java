package org.condorcod.internal.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.condorcod.Signal;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;

/** Follows one running copy of a program to its end, in short steps. */
interface Supervisor {
  /** Returns how long to wait before the next step, or nothing once the job is over. */
  Optional<Duration> step();

  /** Any thread may call this. */
  void stop(Vacate how);

  /** Any thread may call this. */
  void signal(Signal signal);

  /** Gives up following, between two steps. The next ones only tidy up. */
  void abandon(CodException why);

  OptionalInt exitStatus();

  List<CodException> failures();
}
