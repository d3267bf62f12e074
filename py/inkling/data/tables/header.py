"""The top of a text table: title rows, the header, the separator and where the data starts."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from inkling.data import foreign, limits
from inkling.data.containers import Entry
from inkling.data.numbers import number
from inkling.data.refusals import counted, quoted
from inkling.data.tables import lines
from inkling.errors import InklingError

_SAMPLE_ROWS = 8
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar"}
_NEEDED = f"Each row must hold one image: a column per pixel, {limits.SIDES}, and a label."


@dataclass(frozen=True)
class TableHead:
    separator: str
    names: list[str]  # the header's cells, if there is one
    width: int  # cells in a row of data
    first_line: int  # of data
    titles: int  # lines of other text above the table
    ending: str  # see `lines.blocks`

    def blocks(self, entry: Entry) -> Iterator[lines.Block]:
        return lines.blocks(entry, self.first_line, self.separator, self.ending)

    @property
    def form(self) -> str:
        header = "with a header" if self.names else "without a header"
        return f"{_SEPARATORS[self.separator]}-separated table {header}"


def read_table_head(entry: Entry) -> TableHead:
    sample = _first_lines(entry)
    separator = lines.usual_separator(text for _, text in sample)
    if separator is None:
        raise _not_a_table(entry.name, [text for _, text in sample])
    ending = _ending([text for _, text in sample if lines.separator_of(text)], separator)
    rows = [(line, lines.cells_of(text.rstrip(ending), separator)) for line, text in sample]
    rows = [(line, cells) for line, cells in rows if cells]
    if not rows:
        raise InklingError(f"{entry.name} is empty: it holds nothing but separators.")
    start = next((i for i, (_, cells) in enumerate(rows) if _starts_table(cells)), len(rows))
    if start == len(rows) or (start and _is_foreign_header(rows[start - 1][1], rows[start][1])):
        raise foreign_columns(entry.name, max((cells for _, cells in rows[: start + 1]), key=len))
    if all(is_header(cells) for _, cells in rows[start : start + 2]) and len(rows) > start + 1:
        start += 1  # Power Query's Column1, Column2, … above the file's own header
    names = rows[start][1] if is_header(rows[start][1]) else []
    data = rows[start + bool(names) :]
    if not data:
        raise InklingError(f"{entry.name} has a header, but no rows of data under it.")
    if names:  # np.savetxt writes its header after "# "
        names = names[separator == " " and names[0] == "#" :]
        names[0] = names[0].lstrip("# ")
    widths = [len(names)] * bool(names) + [len(cells) for _, cells in data]
    width = Counter(widths).most_common(1)[0][0]
    return TableHead(separator, names, width, data[0][0], start, ending)


def foreign_columns(name: str, headings: list[str]) -> InklingError:
    return InklingError(
        f"{name} is not a table of images: its columns ({', '.join(map(quoted, headings[:3]))}, …) "
        f"are not numbered pixels. {_NEEDED}"
    )


def pixel_span(names: list[str]) -> range:
    """The columns from the first to the last that are named alike but for their numbers."""
    patterns = [re.sub(r"\d+(\.0+)?", "#", name.lower()) for name in names]
    pattern, count = Counter(filter(None, patterns)).most_common(1)[0]
    if count < limits.FEWEST_PIXELS:
        return range(0)
    return range(patterns.index(pattern), len(patterns) - patterns[::-1].index(pattern))


def _first_lines(entry: Entry) -> list[tuple[int, str]]:
    """The lines up to the first few that are wide enough for an image."""
    sample, wide, size = [], 0, 0
    rows = (row for block in lines.blocks(entry) for row in zip(*block[:2], strict=True))
    for line, text in islice(rows, limits.MOST_TITLE_LINES):
        sample.append((line, text))
        wide += len(text.strip(",;\t| ")) > limits.FEWEST_PIXELS and bool(lines.separator_of(text))
        size += len(text)
        if wide == _SAMPLE_ROWS or size > 4 * limits.LONGEST_LINE:
            break
    return sample


def _ending(rows: list[str], separator: str) -> str:
    """Another separator, if it trails the last row. On its own in a cell, it may be a label."""
    last = rows[-1].rstrip(" ")
    mark = last[-1]
    is_label = last[:-1].rstrip(" ").endswith(separator) or (separator == " " == last[-2])
    return mark + " " if mark in ",;\t|" and mark != separator and not is_label else ""


def _starts_table(cells: list[str]) -> bool:
    """Even a stump of a row counts, so that it is refused and not skipped as a title."""
    filled = [cell for cell in cells if cell]
    numbers = sum(number(cell) is not None for cell in filled)
    return numbers == len(filled) >= 3 or numbers >= max(16, len(filled) / 2) or is_header(cells)


def is_header(cells: list[str]) -> bool:
    if len(cells) < limits.FEWEST_PIXELS or not (span := pixel_span(cells)):
        return False
    values = [number(cells[column]) for column in span]
    if values.count(None) > len(values) / 2:
        return any(char.isdigit() for char in cells[span[0]])
    # pandas numbers its columns 0, 1, 2, …, and starts again for a label joined to either end.
    inner = values[2:-1]
    return any(inner == list(range(first, first + len(inner))) for first in (0, 1, 2, 3))


def _is_foreign_header(above: list[str], first_row: list[str]) -> bool:
    return len(above) == len(first_row) and sum(map(bool, above)) >= limits.FEWEST_PIXELS


def _not_a_table(name: str, sample: list[str]) -> InklingError:
    if not sample:
        return InklingError(f"{name} is empty.")
    start = "".join(sample[:20])[:2000]
    if sum(char.isascii() and char.isprintable() for char in start) < len(start) / 2:
        return InklingError(f"{name} is {foreign.UNKNOWN}")
    columns = max(row.count(separator) for row in sample[:20] for separator in ",;\t|") + 1
    return InklingError(
        f"{name} is not a table of images: it has only {counted(columns, 'column')}. {_NEEDED}"
    )
