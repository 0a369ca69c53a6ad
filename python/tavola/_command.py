"""The `tavola` command."""

import signal
import sys
from collections.abc import Sequence

from . import _native


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the `tavola` command, with any games that have been registered, and gives its exit code.

    The `arguments` are by default the script's own. It is for scripts: from now on, Ctrl-C ends the process.
    """
    # Python's handler would only take note of Ctrl-C, and act once the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["tavola", *(sys.argv[1:] if arguments is None else arguments)])
