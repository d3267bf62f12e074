"""Labels as the file spells them to classes."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from inkling.arrays import Indices
from inkling.data import limits
from inkling.data.refusals import CellError, counted, quoted
from inkling.data.writing import without_text_mark
from inkling.errors import InklingError

_WHOLE = re.compile(r"-?\d+", re.ASCII)
_DECIMAL = re.compile(r"[-+]?\d+([.,]\d*([eE][-+]?\d\d?)?|[eE][-+]\d\d?)", re.ASCII)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_MISSING = re.compile(r"|NaN|nan|-?[iI]nf|NA|N/A|n/a|<NA>|NULL|null|#[A-Z/0]+[!?]|#N/A")
_NO_LABEL = ("?", "-1")  # if every row has it
_FULL_WIDTH_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")


def class_name(text: str) -> str:
    """One name for all the ways to write a label: 7, 7.0, 7,0 and 7e+00 are the class 7."""
    if _DECIMAL.fullmatch(text):
        value = float(text.replace(",", "."))
        if value.is_integer() and abs(value) < 2**53:
            return str(int(value))
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFC", text.translate(_FULL_WIDTH_DIGITS))
    return without_text_mark(text)


def in_order(classes: Iterable[str]) -> tuple[str, ...]:
    """Numbers by their value, and then words."""
    return tuple(
        sorted(classes, key=lambda n: (0, int(n), n) if _WHOLE.fullmatch(n) else (1, 0, n))
    )


def from_texts(
    texts: list[str], place_of: Callable[[int], str]
) -> tuple["Indices | None", tuple[str, ...]]:
    """Labels and classes. `place_of` says where a row's label was found, for a refusal."""
    store = LabelStore()
    store.add(texts, lambda row, _, problem: InklingError(f"{place_of(row)}: {problem}"))
    return store.finish()


def distinctive(names: Sequence[str]) -> list[str]:
    """Each name without the words that all of them begin or end with."""
    words = [re.findall(r"[^\W\d_]+|\d+|.", name, re.DOTALL) for name in names]
    for end in (0, -1):
        while all(len(own) > 1 and own[end] == words[0][end] for own in words):
            for own in words:
                del own[end]
    return ["".join(own) for own in words]


def fault_in_text(text: str, noun: str) -> str | None:
    """Why a label or an id can't be kept as it is, if it can't."""
    if len(text) > limits.LONGEST_TEXT:
        return f"the {noun} is longer than the limit of {limits.LONGEST_TEXT} characters."
    if "�" in text:
        return f"the {noun} {quoted(text)} is not in UTF-8. Save the file as “CSV UTF-8”."
    if _CONTROL.search(text):
        return f"the {noun} {quoted(text)} holds a control character."
    return None


def likely_typos(counts: dict[str, int]) -> list[str]:
    """Notes on rare classes that look like slips: text among numbers, or another's near twin."""
    numbers = sum(count for name, count in counts.items() if _WHOLE.fullmatch(name))
    few_words = sum(counts.values()) - numbers <= numbers / 20
    cores = {name: re.sub(r"\W", "", name.casefold()) for name in counts}
    notes = []
    for name, count in counts.items():
        twins = [other for other in counts if len(cores[name]) > 1 and cores[other] == cores[name]]
        if not _WHOLE.fullmatch(name) and (few_words or any(counts[t] > 2 * count for t in twins)):
            notes.append(
                f"The class {quoted(name)} has only {counted(count, 'row')}: is it a slip?"
            )
    return notes[:3]


class LabelStore:
    """Collects a column of labels. A column in which every label is missing is no column."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}  # by spelling
        self._names: dict[str, int] = {}  # the same codes, by class, in order of appearance
        self._blocks: list[Indices] = []
        self._gaps: dict[str, Exception] = {}  # where each mark of a missing label first stood

    def add(self, cells: list[str], cell_error: CellError) -> None:
        for cell in dict.fromkeys(cells):
            if cell not in self._codes:
                self._learn(cell, cells.index(cell), cell_error)
        self._blocks.append(np.array([self._codes[cell] for cell in cells], np.intp))
        self._refuse_gaps()

    def finish(self) -> tuple["Indices | None", tuple[str, ...]]:
        if all(name in self._gaps or name in _NO_LABEL for name in self._names):
            return None, ()
        classes = in_order(self._names)
        positions = np.array([classes.index(name) for name in self._names], np.intp)
        return positions[np.concatenate(self._blocks)], classes

    def _learn(self, cell: str, row: int, cell_error: CellError) -> None:
        text = cell.strip()
        if fault := fault_in_text(text, "label"):
            raise cell_error(row, 0, fault)
        name = class_name(text)
        self._codes[cell] = self._names.setdefault(name, len(self._names))
        if _MISSING.fullmatch(name):
            problem = f"the label is missing ({name})." if name else "the label is empty."
            self._gaps.setdefault(name, cell_error(row, 0, problem))
        if len(self._names) > limits.MOST_CLASSES:
            raise cell_error(
                row,
                0,
                f"the label {quoted(name)} takes the file past the limit of {limits.MOST_CLASSES} "
                "classes. If this column isn't the label, correct the label column.",
            )

    def _refuse_gaps(self) -> None:
        """Among numbers, "NA" is a gap. Among words it may be a word."""
        given = [name for name in self._names if name not in self._gaps]
        for name, refusal in self._gaps.items():
            if given and (not name or all(map(_WHOLE.fullmatch, given))):
                raise refusal
