"""The entry point. Every failure ends here, as one line and an exit status."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from functools import cache
from types import ModuleType

from inkling.cli.arguments import make_parser
from inkling.cli.terminal import INTERRUPTED, say, warnings_as_messages, with_flags
from inkling.errors import InklingError


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # labels may be in any script
    parser = make_parser()
    options = parser.parse_args(arguments)
    if options.command is None:
        parser.print_help(sys.stderr)
        return 2
    try:
        with warnings_as_messages():
            getattr(_load_commands(), options.command)(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`; keep Python from reporting it again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except InklingError as error:
        return _fail(with_flags(str(error)))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        return _fail("There is not enough memory. Use fewer rows or a smaller network.")
    return 0


@cache
def _load_commands() -> ModuleType:
    """Only once there is work, since they load NumPy.

    Modules live until the end, so the garbage collector needn't look through them while they load,
    nor at exit. That is a good part of a short command's time.
    """
    gc.disable()
    from inkling.cli import commands

    gc.freeze()
    gc.enable()
    return commands


def _fail(message: str) -> int:
    say(f"inkling: error: {message}")
    return 1
