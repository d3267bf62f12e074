"""The files that a command names: pipes to read from, and where to write."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from inkling.data.disk import check_writable, copy_of_pipe, own_descriptor
from inkling.errors import InklingError

STANDARD_INPUT = Path("-")


@contextmanager
def pipes_copied(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """The paths, with a file in place of each pipe: to see what a pipe holds is to use it up."""
    with ExitStack() as stack:

        def copied(path: Path) -> Path:
            if path != STANDARD_INPUT:
                pipe, name = stack.enter_context(path.open("rb")), path.name
            elif sys.stdin:
                pipe, name = stack.enter_context(open(0, "rb", closefd=False)), "stdin"
            else:
                raise InklingError("Standard input is closed.")
            return copy_of_pipe(pipe, name, stack)

        yield [copied(path) if path == STANDARD_INPUT or path.is_fifo() else path for path in paths]


def output_path(given: Path | None, inputs: Sequence[Path], default: Path = Path()) -> Path:
    """Where to write. It is checked before the work, so that no work is lost."""
    output = given or default
    if output.is_dir():
        raise InklingError(f"{output} is a folder. Name a file with -o.")
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InklingError(f"{output} is an input. Choose another name with -o.")
    if given is None and output.exists():
        raise InklingError(f"{output} exists. Choose a name with -o, or this one to replace it.")
    check_writable(output)
    return output


def is_standard_output(path: Path | None) -> bool:
    return path is not None and own_descriptor(path) == 1
