"""What a column's cells say about it, where no heading does."""

import re
from collections import Counter

from inkling.data import limits
from inkling.data.numbers import number
from inkling.data.tables.cells import Cells
from inkling.steps import Steps

_LABEL_NAMES = [  # the likeliest first
    re.compile(pattern, re.IGNORECASE)
    for pattern in ("labels?", "class|target|y|digit", "category|character|letter", ".*label.*")
]
_SAMPLE_ROWS = limits.MOST_CLASSES + 1  # so many different values can't be labels
_CLEAR_LEAD = 0.5  # one end scores this much higher: no need to read on
_FAIR_LEAD = 0.2


def sample_ends(table: Cells, width: int, start: int, stop: int) -> Steps[dict[int, list[str]]]:
    """The first rows' cells in the columns before `start` and from `stop` on, by column."""
    columns = [*range(start), *range(stop, width)]
    rows: list[list[str]] = []
    for block in table.ends(width, start, width - stop):
        rows += block
        if len(rows) >= _SAMPLE_ROWS:
            break
        yield 0.0
    rows = rows or [[""] * len(columns)]
    return {c: [row[i] for row in rows] for i, c in enumerate(columns)}


def label_by_heading(headings: list[str], columns: list[int]) -> int | None:
    return next((c for name in _LABEL_NAMES for c in columns if name.fullmatch(headings[c])), None)


def is_identifier(cells: list[str]) -> bool:
    """Every row has a whole number or a text of its own."""
    return len(set(cells)) == len(cells) and not any(map(_is_fraction, cells))


def names_rows(cells: list[str]) -> bool:
    """The column is an index or an id for sure, or it is empty: neither a label nor a pixel."""
    if not any(cells):
        return True
    if len(cells) <= 10 or not is_identifier(cells):  # 0, 1, 2, … may be one of each digit
        return False
    values = [value for value in map(number, cells) if value is not None]
    if len(values) < len(cells) or max(values) > 255:
        return True
    return all(value == values[0] + row for row, value in enumerate(values))


def find_label_end(table: Cells, width: int, span: range) -> Steps[tuple[int, bool]]:
    """Whether the label is the first or the last column of `span`, and whether that is sure.

    A pixel's values are spread much like its neighbour's, and a label's are not. In a file sorted
    by label, the label is as constant as a corner pixel at first, so this reads on until it knows.
    """
    places = (span.start, span.start + 1, span.start + 3, span.start + 2)
    counts: list[Counter[str]] = [Counter() for _ in places]
    seen, next_look = 0, _SAMPLE_ROWS
    for block in table.ends(width, span.start + 2, width - span.stop + 2):
        for count, place in zip(counts, places, strict=True):
            count.update(row[place] for row in block)
        seen += len(block)
        if seen >= next_look:
            next_look *= 2
            if abs(_lead_of_first(counts)) >= _CLEAR_LEAD:
                break
        yield 0.0
    lead = _lead_of_first(counts)
    return span[0] if lead >= 0 else span[-1], abs(lead) >= _FAIR_LEAD


def _lead_of_first(counts: list[Counter[str]]) -> float:
    return _label_score(*counts[:2]) - _label_score(*counts[2:])


def _label_score(column: Counter[str], neighbour: Counter[str]) -> float:
    """From 0 for a pixel to 1 for a label: the Kolmogorov-Smirnov distance from the neighbour."""
    values, beside = _values(column), _values(neighbour)
    if values.total() < column.total() / 2:  # mostly words
        return 2
    if len(values) > limits.MOST_CLASSES or any(value % 1 for value in values):
        return 0
    gap = widest = 0.0
    own, other = values.total(), max(beside.total(), 1)
    for value in sorted(values.keys() | beside.keys()):
        gap += values[value] / own - beside[value] / other
        widest = max(widest, abs(gap))
    # A constant is the label only of a file with one class, so it never gives a clear lead.
    return max(widest, 0.01) if len(values) > 1 else 0.4 * widest


def _values(cells: Counter[str]) -> Counter[float]:
    values: Counter[float] = Counter()
    for cell, count in cells.items():
        if (value := number(cell)) is not None and value == value:
            values[value] += count
    return values


def _is_fraction(cell: str) -> bool:
    return bool((number(cell) or 0) % 1)
