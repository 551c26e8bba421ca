package org.condorcod.cli.internal.io;

/** A count of granted claims, on a line of a terminal's stderr that is wiped afterwards. */
public final class Progress implements AutoCloseable {
  private static final String WIPE = "\r\033[K";

  private final Output err;
  private final boolean wanted;
  private boolean shown;

  public Progress(Output err, boolean wanted) {
    this.err = err;
    this.wanted = wanted;
  }

  public synchronized void show(int granted, int count) {
    if (granted == count) {
      close();
    } else if (wanted) {
      // The cursor goes back, so that whatever comes next writes over this.
      err.draw(WIPE + "Claimed " + granted + " of " + count + "\r");
      shown = true;
    }
  }

  @Override
  public synchronized void close() {
    if (shown) {
      err.draw(WIPE);
      shown = false;
    }
  }
}
