"""Text files of labels alone: a column, one-hot rows, or a table that names each image."""

import re
from typing import NamedTuple

from inkling.data import one_hot
from inkling.data.containers import Entry
from inkling.data.dataset import Dataset
from inkling.data.labels import class_name, from_texts
from inkling.data.numbers import number
from inkling.data.refusals import counted, quoted
from inkling.data.tables import lines
from inkling.data.tables.columns import is_identifier, label_by_heading
from inkling.errors import InklingError
from inkling.steps import Steps

_SAMPLE_ROWS = 20
_MOST_HEADER_ROWS = 5
_PICTURE_ENDING = re.compile(r"\.[a-zA-Z]{3,4}$")


class LabelTable(NamedTuple):
    name: str
    rows: list[list[str]]
    lines: list[int]  # each row's number in the file

    def take(self, places: "list[int] | range") -> "LabelTable":
        rows, numbers = [self.rows[at] for at in places], [self.lines[at] for at in places]
        return LabelTable(self.name, rows, numbers)


def holds_images(entry: Entry, named_as_labels: bool) -> bool:
    """Rows as wide as an image are labels only if they are one-hot, or all on one line."""
    sample = next(lines.blocks(entry)).rows[-_SAMPLE_ROWS:]
    if (separator := lines.usual_separator(sample)) is None:
        return False
    rows = [lines.cells_of(row, separator) for row in sample[1:]]
    ragged = len({len(cells) for cells in rows}) > 1
    return not named_as_labels or ragged or (bool(rows) and not one_hot.is_one_hot(rows))


def read_label_table(entry: Entry, one_line_is_a_column: bool = True) -> Steps[LabelTable]:
    texts: list[str] = []
    numbers: list[int] = []
    for block in lines.blocks(entry, separator=",;"):
        texts += block.rows
        numbers += block.numbers
        yield 1.0
    separator = _separator(texts[-_SAMPLE_ROWS:])
    rows = []
    for text in texts:
        rows.append(lines.cells_of(text, separator))
        if not len(rows) % 4096:
            yield 1.0
    if len(rows) == 1 and one_line_is_a_column:
        return LabelTable(entry.name, [[cell] for cell in rows[0]], numbers * len(rows[0]))
    return LabelTable(entry.name, rows, numbers)


def fits(table: LabelTable, dataset: Dataset) -> bool:
    by_order = 0 <= len(table.rows) - len(dataset) <= _MOST_HEADER_ROWS
    return by_order or names_images(table, dataset)


def names_images(table: LabelTable, dataset: Dataset) -> bool:
    return _id_column(table, dataset) is not None


def with_labels(dataset: Dataset, table: LabelTable) -> Dataset:
    """Rows are matched by their ids if both files have them, and otherwise by their order."""
    if found := _id_column(table, dataset):
        id_column, places = found
        if None in places:
            assert dataset.ids is not None
            missing = quoted(dataset.ids[places.index(None)])
            raise InklingError(f"{table.name} has no label for {missing}. Give every image one.")
        headings = [] if 0 in places else table.rows[0]
        table = table.take([place for place in places if place is not None])
    else:
        id_column, start = None, _header_rows(table.rows, len(table.rows) - len(dataset))
        headings = table.rows[start - 1] if start else []
        table = table.take(range(start, len(table.rows)))
        if len(table.rows) != len(dataset):
            raise InklingError(
                f"{dataset.source.name} has {counted(len(dataset), 'image')}, but {table.name} has "
                f"{counted(len(table.rows), 'label')}. They must belong together, with one label "
                "per image."
            )

    def place_of(row: int) -> str:
        return f"{table.name}, line {table.lines[row]}"

    width = max(map(len, table.rows))
    rows = [row + [""] * (width - len(row)) for row in table.rows]
    headings = ([""] * width + headings)[-width:]  # R gives the row names no heading
    columns = [column for column in range(width) if column != id_column]
    if len(columns) > 1 and is_identifier([row[columns[0]] for row in rows]) and len(rows) > 2:
        del columns[0]
    cells = [[row[column] for column in columns] for row in rows]
    if not columns:  # it only lists the images
        return dataset
    if one_hot.is_one_hot(cells[:3]):
        texts = one_hot.labels(
            cells,
            [headings[column] for column in columns],
            lambda row, _, problem: InklingError(f"{place_of(row)}: {problem}"),
        )
    else:
        column = _label_column(table.name, rows, headings, columns)
        texts = [row[column] for row in rows]
    labelled = dataset.with_labels(*from_texts(texts, place_of))
    return labelled.with_source(label=table.name, label_options={})


def _separator(sample: list[str]) -> str:
    for separator in "\t;|,":
        if all(separator in row for row in sample[-3:]):
            return separator
    # A space may be part of a label, such as "Ankle boot".
    parts = [row.split() for row in sample[-3:]]
    return " " if all(len(p) > 1 and re.search(r"[\d.]", p[0]) for p in parts) else "\t"


def _header_rows(rows: list[list[str]], spare: int) -> int:
    """How many of the first rows are titles and headings."""
    top = rows[:_MOST_HEADER_ROWS]
    named = [
        at for at, row in enumerate(top) if label_by_heading(row, [*range(len(row))]) is not None
    ]
    if named and rows.count(rows[named[0]]) == 1 and rows[named[0]] != ["y"]:
        return named[0] + 1
    if not 0 < spare <= _MOST_HEADER_ROWS:
        return 0
    cells = [cell for cell in rows[0] if cell]
    if spare == 1 and cells == [str(column) for column in range(len(cells))]:  # from pandas
        return 1
    are_words = all(number(row[-1]) is None and rows.count(row) == 1 for row in top[:spare] if row)
    return spare if are_words else 0


def _id_column(table: LabelTable, dataset: Dataset) -> tuple[int, list[int | None]] | None:
    """The column that names most of the images, and each image's row in the table."""
    if dataset.ids is None or not table.rows:
        return None
    width = len(table.rows[-1])
    for depth in (2, 1):  # a picture with its folder, or else by its name alone
        keys = [_key(text, depth) for text in dataset.ids]
        for column in range(min(width, 3)) if len(set(keys)) == len(keys) else ():
            rows = enumerate(table.rows)
            found = {_key(row[column], depth): at for at, row in rows if len(row) > column}
            places = [found.get(key) for key in keys]
            is_label = width == 1 and number(table.rows[-1][0]) is not None
            if places.count(None) < len(places) / 2 < len(found) and not is_label:
                return column, places
    return None


def _key(path: str, depth: int) -> str:
    return class_name("/".join(re.split(r"[/\\]", _PICTURE_ENDING.sub("", path))[-depth:]))


def _label_column(name: str, rows: list[list[str]], headings: list[str], columns: list[int]) -> int:
    if (named := label_by_heading(headings, columns)) is not None:
        return named
    varied = [column for column in columns if len({row[column] for row in rows}) > 1] or columns[:1]
    if len(varied) > 1:
        raise InklingError(
            f"In {name}, the label could be column {varied[0] + 1} or {varied[1] + 1}. Give the "
            "right one the heading “label”."
        )
    return varied[0]
