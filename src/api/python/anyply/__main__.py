"""The `anyply` command, and `python -m anyply`."""

import os
import signal
import sys

from anyply import _anyply

SCRIPT = "anyply.exe" if os.name == "nt" else "anyply"


def run(script: str) -> int:
    """Runs the command line. A match starts its engines by `script`."""
    # Python's handler only sets a flag, which the command would never read.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _anyply.run(sys.argv[1:], script, _anyply.__file__)


def installed_script() -> str:
    """The path of the `anyply` command that was installed with this package."""
    # This import is slow, and the command itself does not need it.
    from importlib.metadata import distributions

    files = (file for package in distributions(name="anyply") for file in package.files or [])
    return next((str(file.locate()) for file in files if file.name == SCRIPT), SCRIPT)


def main() -> int:
    """What the installed command calls."""
    # On Windows, the command takes the ending off its own name.
    return run(sys.argv[0].removesuffix(".exe") + ".exe" if os.name == "nt" else sys.argv[0])


if __name__ == "__main__":
    sys.exit(run(installed_script()))
