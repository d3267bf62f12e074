"""A command line to its verb. Every failure ends here, as one line and an exit status."""

import gc
import io
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache
from types import ModuleType

from inkling.cli import terminal
from inkling.cli.arguments import make_parser
from inkling.cli.signals import Stopped, stops_raised
from inkling.cli.terminal import put, say, warnings_as_messages, with_flags
from inkling.errors import InklingError


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parse(arguments)
        commands = _load_commands()
        with stops_raised(), warnings_as_messages():
            commands.carry_out(options)
    except Stopped as stop:
        return stop.status
    except InklingError as error:
        return _fail(with_flags(str(error)))
    except OSError as error:
        if isinstance(error, BrokenPipeError) and error.filename == terminal.STANDARD_OUTPUT:
            return 1  # as with `| head`: the reader has all that it wants
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        return _fail("There is not enough memory. Use fewer rows or a smaller network.")
    finally:
        terminal.flush_messages()
    return 0


def _parse(arguments: Sequence[str] | None) -> Namespace:
    parser, printed = make_parser(), io.StringIO()
    try:
        with redirect_stdout(printed):  # argparse would hide a failure to write its help
            options = parser.parse_args(arguments)
    finally:
        put(printed.getvalue())
    if options.command is None:
        parser.exit(2, parser.format_help())
    return options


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
