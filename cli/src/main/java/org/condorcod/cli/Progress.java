package org.condorcod.cli;

/** A count of granted claims, on a line of a terminal's stderr that is wiped afterwards. */
final class Progress implements AutoCloseable {
  private static final String WIPE = "\r\033[K";

  private final Output err;
  private final boolean wanted;
  private boolean shown;

  Progress(Call call, boolean quiet) {
    err = call.err();
    wanted = !quiet && call.shell().isInteractive(err);
  }

  synchronized void show(int granted, int count) {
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
