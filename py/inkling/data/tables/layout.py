"""Which columns of a table are the pixels, the label and the ids.

Headings decide where they can. The cells decide the rest.
"""

import math
import re

import numpy as np

from inkling.arrays import Indices
from inkling.data import limits, one_hot
from inkling.data.corrections import Corrections
from inkling.data.refusals import counted, listed, quoted
from inkling.data.tables.cells import Cells
from inkling.data.tables.columns import (
    find_label_end,
    is_identifier,
    label_by_heading,
    names_rows,
    sample_ends,
)
from inkling.data.tables.header import pixel_span
from inkling.errors import InklingError
from inkling.steps import Steps

_ID_NAME = re.compile(r"(image|img|row|sample)?[ _.-]?id", re.IGNORECASE)
_INDEX_NAME = re.compile(r"(|index|idx|unnamed: 0(\.\d)?|level_0|row\.names)", re.IGNORECASE)
_WHOLE_ROWS = 40
_MOST_UNNAMED = 3  # columns beside the pixels that need no heading: an index, an id and a label


class Layout:
    """Starts from all the columns that may be pixels, and `settle` narrows them to a square."""

    def __init__(self, table: Cells, corrections: Corrections) -> None:
        self._table, self._corrections = table, corrections
        self.names = _column_names(table)  # one per column; empty where there is no heading
        self.pixels = pixel_span(self.names) if any(self.names) else range(len(self.names))
        self.label = self._chosen_label()
        self.one_hot = range(0)  # the label's columns, if it has one for each class
        self.id: int | None = None
        self.notes: list[str] = []
        if self.label in self.pixels and not self._spare:  # the user says the header is wrong
            self.names, self.pixels = [""] * len(self.names), range(len(self.names))
        if self.label is None:
            self.label = self._named_label(self.others)
        stray = self._named_label([c for c in self.pixels if not self.names[c][-1:].isdigit()])
        if stray is not None:
            raise self._among_pixels(stray)
        if self.side < limits.SMALLEST_SIDE:
            raise self._not_square()

    @property
    def side(self) -> int:
        return math.isqrt(len(self.pixels))

    @property
    def others(self) -> list[int]:
        return [*range(self.pixels.start), *range(self.pixels.stop, len(self.names))]

    @property
    def _spare(self) -> int:
        return len(self.pixels) - self.side**2

    def settle(self) -> Steps[None]:
        width, headed = len(self.names), self.others
        reach = min(self._spare, _MOST_UNNAMED)
        start, stop = self.pixels.start + reach, self.pixels.stop - reach
        cells = yield from sample_ends(self._table, width, start, stop)
        if any(self.names) and width > len(self._table.headings) and not is_identifier(cells[0]):
            raise InklingError(
                f"{self._table.name}, line {self._table.first_line}: the rows have {width:,} "
                f"values, but the header has {len(self._table.headings):,}."
            )
        ids = [column for column in headed if _ID_NAME.fullmatch(self.names[column])]
        ids += self._peel_identifiers(cells)
        if self._spare > 1 or len(headed) > 1:
            self._find_one_hot([column for column in headed if column not in ids])
        if self.label is None and self._spare == 1:
            self.label, sure = yield from find_label_end(self._table, width, self.pixels)
            if not sure:
                self.notes.append("Either end of the rows could be the label: check the examples.")
        self._make_square()

        headed = [column for column in headed if column not in self.one_hot]
        unknown = [c for c in headed if c not in ids and not _INDEX_NAME.fullmatch(self.names[c])]
        ids += [c for c in unknown if is_identifier(cells[c]) and len(cells[c]) > 10]
        if self.label is None and self._corrections.label != "none":
            self.label = self._only([c for c in unknown if c not in ids and any(cells[c])])
        self.id = next((c for c in ids if c != self.label and any(cells[c])), None)
        if unused := [c for c in self.others if c not in (self.label, self.id, *self.one_hot)]:
            self.notes.append(f"Not used: {listed(list(map(self.describe, unused)))}.")
        if self._corrections.label == "none":
            self.label, self.one_hot = None, range(0)

    def describe(self, column: int) -> str:
        name = self.names[column] if column < len(self.names) else ""
        return f"column {column + 1}" + (f" ({quoted(name)[1:-1]})" if name else "")

    def key(self, column: int | None) -> str:
        """A column as `Corrections.label` takes it."""
        if column is None:
            return "none"
        return {0: "first", len(self.names) - 1: "last"}.get(column, str(column + 1))

    def label_options(self) -> dict[str, str]:
        """The columns beside the pixels, and the one at the other end of the row."""
        if self.one_hot:
            span = f"columns {self.one_hot.start + 1} to {self.one_hot.stop}, one for each class"
            return {self.key(self.label): span, "none": "none"}
        columns = self.others[:20]
        if columns:
            columns.append(self.pixels[-1 if self.pixels.stop == len(self.names) else 0])
        return {self.key(c): self.describe(c) for c in sorted(columns)} | {"none": "none"}

    def pixel_order(self) -> "Indices | None":
        """Puts columns back in order that were sorted as text: pixel1, pixel10, pixel100, …"""
        places = [tuple(map(int, re.findall(r"\d{1,9}", self.names[c]))) for c in self.pixels]
        x_first = [place[::-1] for place in places]
        if len(set(places)) < len(places) or sorted(places) == places or sorted(x_first) == x_first:
            return None
        return np.array(sorted(range(len(places)), key=places.__getitem__), np.intp)

    def _chosen_label(self) -> int | None:
        choice = self._corrections.label
        if choice is None or choice == "none":
            return None
        columns = {name.lower(): column for column, name in enumerate(self.names) if name}
        columns |= {str(column + 1): column for column in range(len(self.names))}
        columns |= {"first": 0, "last": len(self.names) - 1}
        if choice.lower() not in columns:
            raise InklingError(f"{self._table.name} has no column {quoted(choice)} for the labels.")
        return columns[choice.lower()]

    def _named_label(self, columns: list[int]) -> int | None:
        return label_by_heading(self.names, columns)

    def _find_one_hot(self, headed: list[int]) -> None:
        """A run of columns beside the pixels in which every row has a single 1."""
        start, stop = self.pixels.start, self.pixels.stop
        if self._spare:
            sides = range(self.side, limits.SMALLEST_SIDE - 1, -1)
            counts = [len(self.pixels) - side**2 for side in sides]
            spans = [
                span
                for count in counts
                if 2 <= count <= limits.MOST_CLASSES
                for span in (range(stop - count, stop), range(start, start + count))
            ]
        else:
            named = [c for c in headed if not _INDEX_NAME.fullmatch(self.names[c])]
            ends = [c for c in named if c >= stop], [c for c in named if c < start]
            spans = [range(end[0], end[-1] + 1) for end in ends if len(end) > 1]
        rows = self._table.first_rows(len(self.names), _WHOLE_ROWS) if spans else []
        for span in spans:
            found = one_hot.is_one_hot([row[span.start : span.stop] for row in rows])
            if found and (self.label is None or self.label in span):
                self.one_hot, self.label = span, span.start
                if span.start in self.pixels:
                    at_start = span.start == start
                    self.pixels = range(span.stop, stop) if at_start else range(start, span.start)
                return

    def _peel_identifiers(self, cells: dict[int, list[str]]) -> list[int]:
        """Take index and id columns off the ends of the pixels. Returns the ids among them."""
        ids = []
        for end in (0, 0, -1):
            column, spare = self.pixels[end], self._spare - (self.label in self.pixels)
            if spare < 1 or column == self.label:
                continue
            may_be_label = spare == 1 and self.label is None
            if names_rows(cells[column]) or (not may_be_label and is_identifier(cells[column])):
                self._peel(column)
                if cells[column][0] not in ("0", "1"):  # else it only counts the rows
                    ids.append(column)
        return ids

    def _peel(self, column: int) -> None:
        self.pixels = self.pixels[1:] if column == self.pixels[0] else self.pixels[:-1]

    def _make_square(self) -> None:
        wanted = self._corrections.side
        if wanted not in (None, self.side):
            raise InklingError(
                f"The {len(self.pixels):,} columns of pixels in {self._table.name} don't make "
                f"images of {wanted} × {wanted}."
            )
        label_is_an_end = self.label in (self.pixels[0], self.pixels[-1])
        if self.side > limits.LARGEST_SIDE or (wanted is None and self._spare > label_is_an_end):
            raise self._not_square()
        # Whatever else is left over lies on the label's side of the pixels.
        label_last = self.label is not None and self.label > self.pixels[len(self.pixels) // 2]
        self.pixels = self.pixels[: self.side**2] if label_last else self.pixels[self._spare :]
        if self.label is not None and self.label in self.pixels:
            raise self._among_pixels(self.label)

    def _only(self, candidates: list[int]) -> int | None:
        if len(candidates) > 1:
            names = " or ".join(quoted(self.names[column]) for column in candidates[:4])
            raise InklingError(
                f"In {self._table.name}, the label could be {names}. Correct the label column, "
                "or give the right one the heading “label”."
            )
        return candidates[0] if candidates else None

    def _among_pixels(self, label: int) -> InklingError:
        return InklingError(
            f"In {self._table.name}, the label's {self.describe(label)} lies among the pixels. "
            "The label needs a column of its own, before or after them."
        )

    def _not_square(self) -> InklingError:
        return InklingError(
            f"{self._table.name} is not a table of images: {counted(len(self.pixels), 'column')} "
            f"don't make a square grey image {limits.SIDES}. If some of them are not pixels, give "
            "those headings, or correct the label column and the image size."
        )


def _column_names(table: Cells) -> list[str]:
    names, missing = table.headings, table.width - len(table.headings)
    if not names:
        return [""] * table.width
    if missing == 1:  # R's write.table gives the row names no heading
        labelled = len(pixel_span(names)) < len(names)
        return ["", *names] if labelled else [""] * table.width
    return names
