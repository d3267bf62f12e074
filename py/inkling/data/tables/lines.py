"""A text table as blocks of numbered rows, and the rows as cells."""

import codecs
import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from inkling.data import limits
from inkling.data.containers import Entry
from inkling.errors import InklingError

_BLOCK = 1 << 19  # bytes
_BARE_SPACES = re.compile(r"(?<=[^\s,]) +(?=[^\s,])")


class Block(NamedTuple):
    numbers: list[int]  # of the lines, from 1
    rows: list[str]
    unfinished: bool  # the file ends here, without a line break


def blocks(entry: Entry, first_line: int = 1, separator: str = "") -> Iterator[Block]:
    """The rows from `first_line` on. Lines of blanks and separators alone are no rows."""
    decode = codecs.getincrementaldecoder(json.detect_encoding(entry.head))("replace")
    decoder = io.IncrementalNewlineDecoder(decode, translate=True)
    padding = f' \t"\x1a{separator}'
    entry.seek(0)
    number, rest, ended = 1, "", False
    while not ended:
        data = entry.read(_BLOCK)
        ended = not data
        lines = (rest + decoder.decode(data, ended)).split("\n")
        _check_limits(entry.name, number, lines)
        rest = "" if ended else lines.pop()
        kept = [
            i for i in range(max(first_line - number, 0), len(lines)) if lines[i].strip(padding)
        ]
        yield Block([number + i for i in kept], [lines[i] for i in kept], ended)
        number += len(lines)


def _check_limits(name: str, number: int, lines: list[str]) -> None:
    if len(lines[0]) > limits.LONGEST_LINE:  # the others are shorter than a block
        raise InklingError(
            f"{name}, line {number}: the line is longer than the limit of "
            f"{limits.LONGEST_LINE:,} characters. Each image needs a line of its own."
        )
    if number + len(lines) > limits.MOST_LINES:
        raise InklingError(f"{name} has more lines than the limit of {limits.MOST_LINES:,}.")


def separator_of(line: str) -> str | None:
    """What parts the line into enough cells for an image. Commas come last: they may be decimal."""
    enough = limits.FEWEST_PIXELS - 1
    for separator in "\t;|":
        if line.count(separator) >= enough:
            return separator
    if line.count(" ") >= enough and len(_BARE_SPACES.findall(line)) >= enough:
        return " "
    return "," if line.count(",") >= enough else None


def usual_separator(lines: Iterable[str]) -> str | None:
    votes = [separator for separator in map(separator_of, lines) if separator]
    # In a tie the later line wins, because a title or a header may have words and commas.
    return Counter(reversed(votes)).most_common(1)[0][0] if votes else None


def cells_of(row: str, separator: str, width: int = 0) -> list[str]:
    """The row's cells without their quotes, and without empty ones past the first `width`."""
    row = row.replace("\0", "�").strip(" ")
    try:
        cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a stray quote swallowed more than the csv module allows in a cell
        cells = row.split(separator)
    cells = [cell.strip() for cell in cells]
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return cells


def split_ends(row: str, separator: str, width: int, lead: int, tail: int) -> tuple[list[str], str]:
    """The first `lead` and last `tail` of `width` cells, as written, and the text between them.

    It leaves the middle alone, so it is quick. A row with too few cells has no middle.
    """
    gap = None if separator == " " else separator
    filled = row.rstrip(f"{separator} ")
    if tail and gap and len(filled) < len(row):  # keep empty cells, but no trailing separator
        filled += gap * min(width - 1 - filled.count(gap), row.count(gap, len(filled)))
    *ends, middle = filled.split(gap, lead) or [""]
    if tail:
        middle, *last = middle.rsplit(gap, tail) or [""]
        ends += last
    if '"' in row and any(cell.count('"') % 2 for cell in ends):  # a separator inside quotes
        cells = ['"' + cell.replace('"', '""') + '"' for cell in cells_of(row, separator, width)]
        stop = max(len(cells) - tail, lead)
        ends, middle = cells[:lead] + cells[stop:], separator.join(cells[lead:stop])
    return (ends, middle) if len(ends) == lead + tail else ([""] * (lead + tail), "")


def unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"').strip()
    return cell
