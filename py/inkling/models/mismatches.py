"""Labels that mean the model's classes under other names, such as 10 for 0."""

from collections.abc import Sequence

import numpy as np

from inkling.arrays import Indices
from inkling.data.refusals import counted, listed, quoted

FEWEST_ROWS = 3
MOSTLY = 0.7  # of a label's rows get one and the same other answer


def label_notes(confusion: Indices, classes: Sequence[str], known: int) -> list[str]:
    """`confusion` is by [label, answer]. The model has the first `known` of the classes."""
    rows, usual = confusion.sum(axis=1), confusion.argmax(axis=1)
    present = np.flatnonzero(rows).tolist()
    clear = [
        label
        for label in present
        if rows[label] >= FEWEST_ROWS and confusion[label].max() >= MOSTLY * rows[label]
    ]
    # A poor model gives many labels one answer. Other names give each an answer of its own.
    shared = np.bincount(usual[present], minlength=len(classes)) > 1
    meant = {
        classes[label]: classes[usual[label]]
        for label in clear
        if usual[label] != label and not shared[usual[label]]
    }
    notes = []
    if unknown := [quoted(name) for name in classes[known:]]:
        count = counted(int(rows[known:].sum()), "row")
        notes.append(f"The model has no class {listed(unknown)}, so {count} can only be wrong.")
    if shift := _shift(confusion, classes):
        own, theirs = (_span(names) for names in ([classes[at] for at in present], classes[:known]))
        way = "higher" if shift > 0 else "lower"
        notes.append(
            f"The labels don't match the model's: they run {own} and its classes {theirs}, and "
            f"each is {abs(shift)} {way} than its answer. Relabel the file, or train on labels "
            "like these."
        )
    elif meant and (unknown or len(meant) > 1):
        pairs = [f"{quoted(label)} seems to mean {quoted(to)}" for label, to in meant.items()]
        notes.append(
            f"The labels don't match the model's: {listed(pairs)}. Relabel the file, or train on "
            "labels like these."
        )
    return notes


def _shift(confusion: Indices, classes: Sequence[str]) -> int:
    """By how much most labels exceed their answers, if all are numbers."""
    if not all(name.isascii() and name.isdigit() and len(name) < 9 for name in classes):
        return 0
    values = np.array(list(map(int, classes)))
    gaps = values[:, None] - values
    likeliest = int(gaps.flat[confusion.argmax()])
    agreeing = confusion * (gaps == likeliest)
    mostly = agreeing.sum() >= MOSTLY * confusion.sum() and agreeing.any(axis=1).sum() > 2
    return likeliest if mostly else 0


def _span(numbers: Sequence[str]) -> str:
    return f"{min(numbers, key=int)}–{max(numbers, key=int)}"
