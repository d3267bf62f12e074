"""A pandas DataFrame to a dataset, as its CSV file would be read. pandas is never imported."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from inkling.data.arrays.tensors import plain_labels
from inkling.data.corrections import Corrections
from inkling.data.dataset import Dataset
from inkling.data.fit import Fit
from inkling.data.label_types import LabelType
from inkling.data.numbers import Values, number
from inkling.data.refusals import CellError, quoted
from inkling.data.tables.cells import Rows
from inkling.data.tables.header import foreign_columns, is_header
from inkling.data.tables.layout import Layout
from inkling.data.tables.table import Collector
from inkling.errors import InklingError
from inkling.steps import Steps

NAME = "The DataFrame"
_PIXELS_PER_BLOCK = 1 << 20


def read_frame(frame: Any, corrections: Corrections, fit: Fit, need_labels: bool) -> Steps[Dataset]:
    table = _Frame(frame)
    layout = Layout(table, corrections)
    yield from layout.settle()

    def refusal(
        start: int, columns: Sequence[int], row: int, at: int, problem: str
    ) -> InklingError:
        place = f"row {start + row + 1}, {layout.describe(columns[at])}"
        return InklingError(f"{NAME}, {place}: {problem}")

    collector = Collector(NAME, layout, corrections, fit, need_labels)
    collector.pixels.expect(len(frame))
    for rows in table.blocks():
        errors = partial(refusal, rows.start)
        cells = {column: table.texts(column, rows) for column in collector.text_columns}
        values = table.numbers(layout.pixels, rows, partial(errors, layout.pixels))
        collector.add(cells, values, rows.stop / len(frame), errors)
        yield rows.stop / len(frame)
    dataset = collector.dataset("DataFrame")
    if layout.label is None or layout.one_hot:
        return dataset
    return dataset.with_label_type(LabelType.of(plain_labels(table.columns[layout.label])))


class _Frame:
    """Column by column, so that the whole is never copied."""

    def __init__(self, frame: Any) -> None:
        named = [(str(heading).strip(), column) for heading, column in frame.items()]
        if frame.index.name is not None and frame.index.name not in frame.columns:
            named.insert(0, (str(frame.index.name), frame.index))  # as after index_col="id"
        self.name, self.first_line, self.width = NAME, 1, len(named)
        self.headings = [heading for heading, _ in named]
        self.columns = [np.asarray(column) for _, column in named]
        self._rows = len(frame)
        if frame.empty:
            raise InklingError(f"{NAME} is empty: it holds no images.")
        if is_header(self.headings):
            return
        if self.headings == [str(column) for column in range(self.width)]:
            self.headings = []
        elif sum(number(heading) is not None for heading in self.headings) > self.width / 2:
            raise InklingError(
                f"{NAME} has numbers for headings, which don't count its columns. If its file has "
                "no header, read that with header=None."
            )
        else:
            raise foreign_columns(NAME, self.headings)

    def blocks(self) -> Iterator[slice]:
        step = max(1, _PIXELS_PER_BLOCK // self.width)
        return (slice(at, min(at + step, self._rows)) for at in range(0, self._rows, step))

    def texts(self, column: int, rows: slice) -> list[str]:
        cells = plain_labels(self.columns[column][rows]).tolist()
        return ["" if cell != cell else str(cell) for cell in cells]

    def ends(self, width: int, lead: int, tail: int) -> Iterator[Rows]:
        columns = [*range(lead), *range(width - tail, width)]
        return (self._cells(columns, rows) for rows in self.blocks())

    def first_rows(self, width: int, count: int) -> Rows:
        return self._cells(range(width), slice(count))

    def _cells(self, columns: Sequence[int], rows: slice) -> Rows:
        return list(map(list, zip(*(self.texts(c, rows) for c in columns), strict=True)))

    def numbers(self, columns: range, rows: slice, cell_error: CellError) -> Values:
        parts = [self.columns[column][rows] for column in columns]
        for index, part in enumerate(parts):
            if part.dtype.kind not in "buif":
                parts[index] = _parsed(self.texts(columns[index], rows), index, cell_error)
        return np.array(parts).T


def _parsed(cells: list[str], index: int, cell_error: CellError) -> Values:
    values = list(map(number, cells))
    if None in values:
        cell = cells[row := values.index(None)]
        problem = f"{quoted(cell)} is text, not a number." if cell else "the cell is empty."
        raise cell_error(row, index, problem)
    return np.array(values)
