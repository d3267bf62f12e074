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
_WRAPPED = re.compile(r'"((?:[^"]++|"")*+)"[,;|\s]*')
_BARE_SPACES = re.compile(r"(?<=[^\s,]) +(?=[^\s,])")


class Block(NamedTuple):
    numbers: list[int]  # of the lines, from 1
    rows: list[str]
    unfinished: bool  # the file ends here, without a line break


def blocks(
    entry: Entry, first_line: int = 1, separator: str = "", ending: str = ""
) -> Iterator[Block]:
    """The rows from `first_line` on. Lines of blanks and separators alone are no rows.

    `ending` is another table's separator, with which a spreadsheet has filled up every line.
    """
    decode = codecs.getincrementaldecoder(json.detect_encoding(entry.head))("replace")
    decoder = io.IncrementalNewlineDecoder(decode, translate=True)
    padding = f' \t"\x1a{separator}{ending}'
    entry.seek(0)
    number, blanks, rest, ended = 1, 0, "", False
    while not ended:
        data = entry.read(_BLOCK)
        ended = not data
        lines = (rest + decoder.decode(data, ended)).split("\n")
        _check_limits(entry.name, number, lines, blanks)
        rest = "" if ended else lines.pop()
        kept = [
            i for i in range(max(first_line - number, 0), len(lines)) if lines[i].strip(padding)
        ]
        rows = [lines[i] for i in kept]
        blanks += sum(map(len, lines)) - sum(map(len, rows))
        rows = [_unwrapped(row) if row[0] == '"' else row for row in rows]
        yield Block([number + i for i in kept], [row.rstrip(ending) for row in rows], ended)
        number += len(lines)


def _unwrapped(line: str) -> str:
    """A spreadsheet that took a whole row for one cell has saved it in quotes."""
    match = _WRAPPED.fullmatch(line)
    return match[1].replace('""', '"') if match and separator_of(match[1]) else line


def _check_limits(name: str, number: int, lines: list[str], blanks: int) -> None:
    if len(lines[0]) > limits.LONGEST_LINE:  # the others are shorter than a block
        raise InklingError(
            f"{name}, line {number}: the line is longer than the limit of "
            f"{limits.LONGEST_LINE:,} characters. Each image needs a line of its own."
        )
    if number + len(lines) > limits.MOST_LINES:
        raise InklingError(f"{name} has more lines than the limit of {limits.MOST_LINES:,}.")
    if blanks > limits.MOST_BLANKS:
        raise InklingError(
            f"{name} has more than {limits.MOST_BLANKS:,} characters in empty lines, which is the "
            "limit. Delete those lines."
        )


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
    except csv.Error:  # a stray quote has made the row one cell, and too long for the csv module
        return [row]
    cells = [cell.strip() for cell in cells]
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return cells


def split_ends(row: str, separator: str, width: int, lead: int, tail: int) -> tuple[list[str], str]:
    """The first `lead` and last `tail` of `width` cells, and the text between them, unquoted.

    It spares `cells_of` the pixels, which NumPy parses. A row with too few cells has no middle.
    """
    gap = None if separator == " " else separator
    filled = row.rstrip(f"{separator} ")
    if tail and gap and len(filled) < len(row):  # keep empty cells, but no trailing separator
        filled += gap * min(width - 1 - filled.count(gap), row.count(gap, len(filled)))
    *ends, middle = filled.split(gap, lead) or [""]
    if tail:
        middle, *last = middle.rsplit(gap, tail) or [""]
        ends += last
    if '"' in row:
        parted_in_quotes = gap and filled.count(gap) != width - 1
        if parted_in_quotes or any(text.count('"') % 2 for text in (*ends, middle)):
            cells = cells_of(row, separator, width)
            stop = max(len(cells) - tail, lead)
            ends = cells[:lead] + cells[stop:]
            middle = separator.join(cell.replace(",", ".") for cell in cells[lead:stop])
        else:
            ends = cells_of(separator.join(ends), separator, len(ends))
            middle = middle.replace('"', "")
    if len(ends) != lead + tail:
        return [""] * (lead + tail), ""
    return [cell.strip() for cell in ends], middle
