"""The ``condor_cod`` command and its Java runtime, as the wheel carries them."""

import os
import signal
import sys


def main() -> None:
    """Becomes the launcher that has this script's name."""
    launcher = os.path.join(os.path.dirname(__file__), "bin", os.path.basename(sys.argv[0]))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and would hand that down.
    os.execv(launcher, [launcher, *sys.argv[1:]])
