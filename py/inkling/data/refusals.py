"""How the reader says no."""

from collections.abc import Callable, Sequence

from inkling.errors import InklingError

# Makes the error for one cell of a block: (row, column, what is wrong).
CellError = Callable[[int, int, str], InklingError]


class NoLabels(InklingError):
    """The file holds images without labels: it can be a test file, but can't be trained on."""

    @classmethod
    def of(cls, name: str, cure: str = "Train on a labelled file such as train.csv") -> "NoLabels":
        return cls(
            f"{name} has no labels, so it can't be trained on. {cure}, or use this one as the "
            "test file, to get predictions for it."
        )


def quoted(text: str) -> str:
    """A user's text for a one-line message: short, and with nothing that a terminal obeys."""
    shown = "".join(char if char.isprintable() else "�" for char in text[:40])
    return f"“{shown}…”" if len(text) > 40 else f"“{shown}”"


def listed(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
