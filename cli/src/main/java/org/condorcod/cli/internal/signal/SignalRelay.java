package org.condorcod.cli.internal.signal;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.condorcod.RunningProgram;
import org.condorcod.Signal;

/** Sends signals to each copy of a program, also to those that start later. Thread-safe. */
public final class SignalRelay {
  private final List<RunningProgram> copies = new ArrayList<>();

  /** As in the kernel, a signal that waits is delivered once, however often it came. */
  private final Set<Signal> received = new LinkedHashSet<>();

  public synchronized void add(RunningProgram copy) {
    copies.add(copy);
    received.forEach(copy::signal);
  }

  public synchronized void send(Signal signal) {
    received.add(signal);
    copies.forEach(copy -> copy.signal(signal));
  }
}
