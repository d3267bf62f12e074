"""The process behind `inkling` and `python -m inkling`."""

import os
import signal
import sys


def start() -> None:
    # While modules load or Python shuts down, there is nothing to keep, and no one to catch an
    # exception. NumPy would even report it as a broken install.
    signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    from inkling.cli.main import main

    sys.exit(main())


if __name__ == "__main__":
    start()
