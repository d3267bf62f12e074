"""What the column rules may ask of a table, be it text or a DataFrame."""

from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from inkling.data.containers import Entry
from inkling.data.tables import lines
from inkling.data.tables.header import TableHead

Rows = list[list[str]]


class Cells(Protocol):
    name: str
    headings: list[str]  # none if there is no header
    width: int  # cells in a row of data
    first_line: int  # of data

    def ends(self, width: int, lead: int, tail: int) -> Iterator[Rows]:
        """The first `lead` and the last `tail` cells of every row, some rows at a time."""

    def first_rows(self, width: int, count: int) -> Rows:
        """All the cells of those among the first rows that have the right length."""


class TextCells:
    def __init__(self, entry: Entry, head: TableHead) -> None:
        self._entry, self._head = entry, head
        self.name, self.headings = entry.name, head.names
        self.width, self.first_line = head.width, head.first_line

    def ends(self, width: int, lead: int, tail: int) -> Iterator[Rows]:
        separator = self._head.separator
        for block in self._head.blocks(self._entry):
            split = (lines.split_ends(row, separator, width, lead, tail) for row in block.rows)
            yield [ends for ends, middle in split if middle]

    def first_rows(self, width: int, count: int) -> Rows:
        rows = (row for block in self._head.blocks(self._entry) for row in block.rows)
        split = (lines.cells_of(row, self._head.separator, width) for row in islice(rows, count))
        return [cells for cells in split if len(cells) == width]
