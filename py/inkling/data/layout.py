"""Which columns of a table are the pixels, the label and the ids.

Headings decide where they can. The cells decide the rest.
"""

import math
import re
from dataclasses import dataclass

import numpy as np

from inkling.arrays import Indices
from inkling.data import limits
from inkling.data.columns import find_label_end, is_identifier, is_row_count, sample_ends
from inkling.data.containers import Entry
from inkling.data.corrections import Corrections
from inkling.data.header import Top, pixel_span
from inkling.data.refusals import counted, quoted
from inkling.errors import InklingError
from inkling.steps import Steps

_LABEL_NAMES = ("label", "labels", "class", "target", "y", "digit", "category", "character")
_ID_NAME = re.compile(r"(image|img|row|sample)?[ _.-]?id", re.IGNORECASE)
_INDEX_NAME = re.compile(r"(|index|idx|unnamed: 0(\.\d)?|level_0|row\.names)", re.IGNORECASE)
_MOST_UNNAMED = 3  # columns beside the pixels that need no heading: an index, an id and a label


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one per column; empty where there is no heading
    pixels: range
    label: int | None
    id: int | None
    notes: tuple[str, ...] = ()

    @property
    def side(self) -> int:
        return math.isqrt(len(self.pixels))

    @property
    def others(self) -> list[int]:
        return [*range(self.pixels.start), *range(self.pixels.stop, len(self.names))]

    def describe(self, column: int) -> str:
        name = self.names[column] if column < len(self.names) else ""
        return f"column {column + 1}" + (f" ({quoted(name)[1:-1]})" if name else "")

    def key(self, column: int | None) -> str:
        """A column as `Corrections.label` takes it."""
        if column is None:
            return "none"
        return {0: "first", len(self.names) - 1: "last"}.get(column, str(column + 1))

    def label_options(self) -> dict[str, str]:
        ends = [self.pixels[0] if self.pixels.start == 0 else 0, len(self.names) - 1]
        columns = sorted({*self.others, *ends}) if self.others else []
        return {self.key(column): self.describe(column) for column in columns} | {"none": "none"}

    def pixel_order(self) -> "Indices | None":
        """Puts columns back in order that were sorted as text: pixel1, pixel10, pixel100, …"""
        places = [tuple(map(int, re.findall(r"\d{1,9}", self.names[c]))) for c in self.pixels]
        by_columns = [place[::-1] for place in places]
        if (
            len(set(places)) < len(places)
            or sorted(places) == places
            or sorted(by_columns) == by_columns
        ):
            return None
        return np.array(sorted(range(len(places)), key=places.__getitem__), np.intp)


def find_layout(entry: Entry, top: Top, corrections: Corrections) -> Steps[Layout]:
    names = _column_names(top)
    span = pixel_span(names) if any(names) else range(len(names))
    label = _chosen_label(entry.name, names, corrections.label)
    if label in span and _spare(span) == 0:  # the user says that the header is wrong
        names, span = [""] * len(names), range(len(names))
    named = [column for column in range(len(names)) if column not in span]
    if label is None:
        label = _named_label(names, named)
    _check_span(entry.name, names, span, corrections.side)

    reach = min(_spare(span), _MOST_UNNAMED)
    cells = yield from sample_ends(entry, top, len(names), span.start + reach, span.stop - reach)
    if len(names) > len(top.names) > 0 and any(names) and not is_identifier(cells[0]):
        raise InklingError(
            f"{entry.name}, line {top.first_line}: the rows have {len(names):,} values, but the "
            f"header has {len(top.names):,}."
        )
    span, unnamed_ids = _without_identifiers(span, cells, label)

    notes = []
    if label is None and _spare(span) == 1:
        label, sure = yield from find_label_end(entry, top, len(names), span)
        if not sure:
            notes.append("Either end of the rows could be the label. Check the example images.")
    if label in (span[0], span[-1]) and _spare(span):
        span = span[1:] if label == span[0] else span[:-1]
    if _spare(span) and corrections.side is None:
        raise _not_square(entry.name, len(span))
    span = span[_spare(span) :]
    if label in span:
        raise InklingError(
            f"In {entry.name}, the label's column {label + 1} lies among the pixels."
        )

    ids = [column for column in named if _ID_NAME.fullmatch(names[column])] + unnamed_ids
    unknown = [c for c in named if c not in ids and not _INDEX_NAME.fullmatch(names[c])]
    if label is None and corrections.label != "none":
        label = _only_candidate(
            entry.name, names, [c for c in unknown if not is_row_count(cells[c])]
        )
    ids += [column for column in unknown if is_identifier(cells[column])]
    id_column = next((column for column in ids if column != label), None)
    layout = Layout(names, span, label, id_column)
    if unused := [column for column in layout.others if column not in (label, id_column)]:
        more = f" and {len(unused) - 3} more" if len(unused) > 3 else ""
        notes.append(f"Not used: {', '.join(map(layout.describe, unused[:3]))}{more}.")
    return Layout(names, span, None if corrections.label == "none" else label, id_column, (*notes,))


def _column_names(top: Top) -> list[str]:
    names, missing = top.names, top.width - len(top.names)
    if not names:
        return [""] * top.width
    if missing == 1:  # R's write.table gives the row names no heading
        labelled = len(pixel_span(names)) < len(names)
        return ["", *names] if labelled else [""] * top.width
    if missing < 0 and top.width >= pixel_span(names).stop:  # an empty label column at the end
        return names[: top.width]
    return names


def _spare(span: range) -> int:
    """How many of the columns are left over when the rest make a square."""
    return len(span) - math.isqrt(len(span)) ** 2


def _chosen_label(file: str, names: list[str], choice: str | None) -> int | None:
    if choice is None or choice == "none":
        return None
    columns = {name.lower(): column for column, name in enumerate(names) if name}
    columns |= {str(column + 1): column for column in range(len(names))}
    columns |= {"first": 0, "last": len(names) - 1}
    if choice.lower() not in columns:
        raise InklingError(f"{file} has no column {quoted(choice)} to take the labels from.")
    return columns[choice.lower()]


def _named_label(names: list[str], columns: list[int]) -> int | None:
    return next((c for name in _LABEL_NAMES for c in columns if names[c].lower() == name), None)


def _check_span(file: str, names: list[str], span: range, side: int | None) -> None:
    found = math.isqrt(len(span))
    for column in span:
        if names[column].lower() in _LABEL_NAMES or _ID_NAME.fullmatch(names[column]):
            raise InklingError(
                f"In {file}, column {column + 1} ({names[column]}) lies among the pixels. "
                "Move it to the first or the last column."
            )
    if side not in (None, found):
        raise InklingError(f"The {len(span):,} pixel columns of {file} don't make {side} × {side}.")
    if not limits.SMALLEST_SIDE <= found <= limits.LARGEST_SIDE or (
        side is None and _spare(span) > _MOST_UNNAMED
    ):
        raise _not_square(file, len(span))


def _without_identifiers(
    span: range, cells: dict[int, list[str]], label: int | None
) -> tuple[range, list[int]]:
    """Take index and id columns off the ends of the pixels. Also returns the ids among them."""
    ids = []
    for end in (0, 0, -1):
        column, spare = span[end], _spare(span) - (label in span)
        if spare < 1 or column == label:
            continue
        could_be_label = spare == 1 and label is None
        if is_row_count(cells[column]) or (not could_be_label and is_identifier(cells[column])):
            span = span[1:] if end == 0 else span[:-1]
            if cells[column][0] not in ("", "0", "1") or not is_row_count(cells[column]):
                ids.append(column)
    return span, ids


def _only_candidate(file: str, names: list[str], columns: list[int]) -> int | None:
    if len(columns) > 1:
        raise InklingError(
            f"In {file}, the label could be {' or '.join(quoted(names[c]) for c in columns[:4])}. "
            "Correct the label column, or give the right one the heading “label”."
        )
    return columns[0] if columns else None


def _not_square(file: str, columns: int) -> InklingError:
    return InklingError(
        f"{file} is not a table of images that Inkling reads: {counted(columns, 'column')} don't "
        f"make a square grey image {limits.SIDES}, with or without a label. If some columns are "
        "not pixels, give them headings, or correct the label column and the image size."
    )
