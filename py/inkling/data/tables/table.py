"""A text table to a dataset, block by block."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from inkling.data import one_hot
from inkling.data.containers import Entry
from inkling.data.corrections import Corrections
from inkling.data.dataset import Conventions, Dataset, Source
from inkling.data.fit import Fit
from inkling.data.labels import LabelStore, class_name, fault_in_text
from inkling.data.numbers import Values, number, parse_rows
from inkling.data.pixels import PixelStore
from inkling.data.refusals import CellError, NoLabels, counted, quoted
from inkling.data.tables import lines
from inkling.data.tables.cells import TextCells
from inkling.data.tables.header import TableHead, read_table_head
from inkling.data.tables.layout import Layout
from inkling.errors import InklingError
from inkling.steps import Steps

# Makes the error for a fault: from some columns, the block's row, a place among those, and words.
Refusal = Callable[[Sequence[int], int, int, str], InklingError]

_PUT_IN_ORDER = "The pixel columns were put in the order of the numbers in their headings."
_CUT_OFF = "the file is cut off in the middle of a row. Download it again."


def read_table(
    entry: Entry, corrections: Corrections, fit: Fit, need_labels: bool
) -> Steps[Dataset]:
    head = read_table_head(entry)
    layout = Layout(TextCells(entry, head), corrections)
    yield from layout.settle()
    collector = Collector(entry.name, layout, corrections, fit, need_labels)
    table = _Table(entry.name, head, layout)
    for block in head.blocks(entry):
        if block.rows:
            collector.add(*table.parse(block), entry.share(), partial(table.refusal, block))
        yield entry.share()
    titles = f"Skipped {counted(head.titles, 'line')} of text above the table."
    return collector.dataset(head.form, [titles] if head.titles else [])


class Collector:
    """Takes a table's rows, block by block, and sorts their cells by the layout."""

    def __init__(
        self, name: str, layout: Layout, corrections: Corrections, fit: Fit, need_labels: bool
    ) -> None:
        if need_labels and layout.label is None:
            raise NoLabels.of(name)
        self.pixels = PixelStore(name, layout.side, corrections, fit)
        self.text_columns = [c for c in (layout.label, layout.id, *layout.one_hot) if c is not None]
        self._name, self._layout, self._order = name, layout, layout.pixel_order()
        self._labels = LabelStore()
        self._ids: list[str] = []

    def add(
        self, cells: dict[int, list[str]], values: Values, share: float, refusal: Refusal
    ) -> None:
        layout, order = self._layout, self._order
        if layout.label is not None:
            cell_error = partial(refusal, [layout.label])
            self._labels.add(_label_texts(cells, layout, cell_error), cell_error)
        if layout.id is not None:
            self._ids += _ids(cells[layout.id], partial(refusal, [layout.id]))
        columns = layout.pixels if order is None else (order + layout.pixels.start).tolist()
        ordered = values if order is None else values[:, order]
        self.pixels.add(ordered, share, partial(refusal, columns))

    def dataset(self, form: str, notes: Sequence[str] = ()) -> Dataset:
        layout, pixels = self._layout, self.pixels
        ordered = [] if self._order is None else [_PUT_IN_ORDER]
        source = Source(
            self._name,
            form,
            layout.key(layout.label),
            layout.label_options(),
            id_name="" if layout.id is None else layout.names[layout.id],
            notes=(*notes, *ordered, *layout.notes, *pixels.notes),
            lowest=pixels.lowest,
        )
        conventions, ids = Conventions(pixels.full_scale), tuple(self._ids) or None
        return Dataset(pixels.images(), *self._labels.finish(), conventions, ids, source)


def _label_texts(cells: dict[int, list[str]], layout: Layout, cell_error: CellError) -> list[str]:
    assert layout.label is not None
    if not layout.one_hot:
        return cells[layout.label]
    rows = list(zip(*(cells[column] for column in layout.one_hot), strict=True))
    return one_hot.labels(rows, [layout.names[column] for column in layout.one_hot], cell_error)


def _ids(ids: list[str], cell_error: CellError) -> list[str]:
    for row, text in enumerate(ids):
        if fault := fault_in_text(text, "id") if text else "the id is empty.":
            raise cell_error(row, 0, fault)
    return [class_name(text) if text.endswith(".0") or "e+" in text else text for text in ids]


class _Table:
    """Parses the blocks of one file, and says where a fault lies."""

    def __init__(self, name: str, head: TableHead, layout: Layout) -> None:
        self._name, self._separator, self._layout = name, head.separator, layout

    def parse(self, block: lines.Block) -> tuple[dict[int, list[str]], Values]:
        """The cells beside the pixels, by column, and the pixels' values."""
        pixels, others = self._layout.pixels, self._layout.others
        width, lead, tail = len(self._layout.names), pixels.start, len(others) - pixels.start
        split = [lines.split_ends(row, self._separator, width, lead, tail) for row in block.rows]
        values = parse_rows([middle for _, middle in split], self._separator, len(pixels))
        if values is None:
            values = np.empty((len(split), len(pixels)))
            for row, (_, middle) in enumerate(split):
                alone = parse_rows([middle], self._separator, len(pixels))
                values[row] = self._parse_row(block, row) if alone is None else alone
        return {c: [ends[i] for ends, _ in split] for i, c in enumerate(others)}, values

    def refusal(
        self, block: lines.Block, columns: Sequence[int], row: int, index: int, problem: str
    ) -> InklingError:
        column = self._layout.describe(columns[index])
        return InklingError(f"{self._name}, line {block.numbers[row]}, {column}: {problem}")

    def _parse_row(self, block: lines.Block, row: int) -> list[float]:
        """One row, cell by cell. It is slow, takes every spelling, and finds the faulty cell."""
        cells = lines.cells_of(block.rows[row], self._separator, len(self._layout.names))
        self._check_width(block, row, len(cells))
        values = []
        for index, column in enumerate(self._layout.pixels):
            cell = cells[column]
            if (value := number(cell)) is None:
                problem = f"{quoted(cell)} is text, not a number." if cell else "the cell is empty."
                if not cell and block.unfinished and column == len(cells) - 1:
                    problem = _CUT_OFF
                if cell and cell == self._layout.names[column]:
                    problem = "the header comes again. Delete this line."
                raise self.refusal(block, self._layout.pixels, row, index, problem)
            values.append(value)
        return values

    def _check_width(self, block: lines.Block, row: int, found: int) -> None:
        width, text = len(self._layout.names), block.rows[row]
        if found == width:
            return
        problem = f"the row has {counted(found, 'value')}, but should have {width:,}."
        if found < width and block.unfinished:
            problem = _CUT_OFF
        elif text.count('"') % 2:
            problem = "a quotation mark in this row is never closed."
        raise self.refusal(block, [min(found, width)], row, 0, problem)
