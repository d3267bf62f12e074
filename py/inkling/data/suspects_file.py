"""Reading back a list of suspects, which the user may have edited in a spreadsheet."""

from typing import IO

from inkling.data.containers import Entry
from inkling.data.dataset import Dataset
from inkling.data.labels import class_name
from inkling.data.refusals import quoted
from inkling.data.tables.label_files import read_label_table
from inkling.errors import InklingError
from inkling.steps import finish


def read_answers(name: str, file: IO[bytes], dataset: Dataset) -> dict[int, str]:
    """Each listed row's answer. The row's old label shows whether the list is of this data."""
    assert dataset.labels is not None
    table = finish(read_label_table(Entry(name, name, file, lambda: 0), one_line_is_a_column=False))
    headed = [[cell.lower() for cell in cells] for cells in table.rows[:10]]
    top = next((at for at, cells in enumerate(headed) if {"row", "answer"} <= {*cells}), None)
    if top is None:
        raise InklingError(f"{name} is no list of suspects: it needs the columns row and answer.")
    answers = {}
    for line, cells in zip(table.lines[top + 1 :], table.rows[top + 1 :], strict=True):
        named = dict(zip(headed[top], map(class_name, cells), strict=False))
        row = named.get("row", "")
        if not (row.isascii() and row.isdigit() and len(row) < 10 and 0 < int(row) <= len(dataset)):
            raise InklingError(f"{name}, line {line}: the data has no row {quoted(row)}.")
        label = dataset.classes[dataset.labels[int(row) - 1]]
        if named.get("label", label) != label:
            raise InklingError(
                f"{name}, line {line}: row {row} has the label {quoted(label)}, and not "
                f"{quoted(named['label'])}. The list is of other data."
            )
        answers[int(row)] = named.get("answer", "")
    return answers
