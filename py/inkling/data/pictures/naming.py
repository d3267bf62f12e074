"""Pictures' labels: their folders' names, or else the part of their own names that repeats."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from inkling.data import limits
from inkling.data.fit import Fit
from inkling.data.labels import class_name
from inkling.data.refusals import listed, quoted

FOLDER, NAME = "folder", "name"

_SEPARATORS = re.compile(r"[\s_.()\[\],=-]+")
_RUNS = re.compile(r"\d+|[^\d\s_.()\[\],=-](?:\D*[^\d\s_.()\[\],=-])?")  # of digits, or of words
_ANNOUNCES_LABEL = re.compile(r"(^|[\W_])(label|lbl|class|digit|num)$", re.IGNORECASE)
_NO_CLASS = re.compile(r"(train|test|val(id)?)(ing|ation)?([ _-]?(set|data|images))?|images", re.I)
_SAMPLE = 1000
_ENDS = (0, -1, 1, -2, 2, -3, 3)

Splitter = Callable[[str], list[str]]


class Option(NamedTuple):
    words: str
    labels: Callable[[], list[str | None]]  # None for a picture that has none this way


def options(paths: Sequence[str], fit: Fit) -> dict[str, Option]:
    """The ways to label these pictures, the likeliest first, as `Corrections.label` names them."""
    found = {}
    folders = _folders([path.split("/")[:-1] for path in paths])
    distinct = sorted({name for name in folders if name is not None})
    by_folder = Option(f"the folders' names ({_some(distinct)})", lambda: folders)
    if len(distinct) > 1 or {*map(class_name, distinct)} & set(fit.classes):
        found[FOLDER] = by_folder
    stems = [name.rpartition(".")[0] or name for name in (p.rpartition("/")[2] for p in paths)]
    for number, option in enumerate(_name_parts(stems, fit), 1):
        found[NAME if number == 1 else f"{NAME}{number}"] = option
    if len(distinct) == 1 and fit.classes and not fit.like:  # one more class for the data
        found.setdefault(FOLDER, by_folder)
    return found


def _folders(parents: list[list[str]]) -> list[str | None]:
    """Of the nearest level at which they differ."""
    distinct = {tuple(folders) for folders in parents}
    # A folder that holds the classes' folders is no class, even if a stray picture lies in it.
    outer = {folders[:depth] for folders in distinct for depth in range(len(folders))}
    # "train" is a class only where it lies beside others.
    beside_classes = {
        own[:-1] for own in distinct - outer if own and not _NO_CLASS.fullmatch(own[-1])
    }
    inner = {
        folders: [
            name
            for depth, name in enumerate(folders)
            if folders[:depth] in beside_classes or not _NO_CLASS.fullmatch(name)
        ]
        or list(folders)
        for folders in distinct - outer
        if folders
    }
    depth = min(map(len, inner.values()), default=0)
    levels = (n for n in range(1, depth + 1) if len({own[-n] for own in inner.values()}) > 1)
    level = next(levels, 1)
    chosen = {folders: own[-level] for folders, own in inner.items()}
    return [chosen.get(tuple(folders)) for folders in parents]


def _name_parts(stems: list[str], fit: Fit) -> Iterator[Option]:
    sample = stems[:: -(-len(stems) // _SAMPLE)]
    splitters: list[Splitter] = [_RUNS.findall, _by_separators]
    if len({len(_by_separators(stem)) for stem in sample}) == 1:
        splitters.reverse()  # no label has a separator in it, as ankle_boot has
    ranked: dict[tuple[str | None, ...], tuple[tuple[bool, bool, int], Splitter, int]] = {}
    for splitter in splitters:
        rows = list(map(splitter, sample))
        for place in _ENDS:
            values = tuple(_at(row, place) for row in rows)
            announced = all(_ANNOUNCES_LABEL.search(_at(row, place - 1) or "") for row in rows[:9])
            announced &= place != 0
            if values not in ranked and _may_be_labels(values, announced, place, rows, fit):
                ranked[values] = (not announced, _counts(values), len(ranked)), splitter, place
    for values, (_, splitter, place) in sorted(ranked.items(), key=lambda item: item[1][0])[:4]:
        words = f"the files' names ({_some(sorted({value for value in values if value}))})"
        yield Option(words, _labeller(stems, splitter, place))


def _labeller(stems: list[str], splitter: Splitter, place: int) -> Callable[[], list[str | None]]:
    return lambda: [_at(splitter(stem), place) for stem in stems]


def _may_be_labels(
    values: Sequence[str | None], announced: bool, place: int, rows: list[list[str]], fit: Fit
) -> bool:
    given = [value for value in values if value is not None]
    distinct = set(given)
    if len(given) < 0.9 * len(values) or len(distinct) > limits.MOST_CLASSES:
        return False
    known = sum(class_name(value) in fit.classes for value in distinct) > len(distinct) / 2
    if known and (announced or (place == 0 and len(rows[0]) > 1)):  # however few there are
        return True
    if fit.like and not known:
        return False
    commonest = max(map(given.count, distinct))
    repeats = 2 * len(distinct) <= len(given) or announced
    return len(distinct) > 1 and repeats and commonest <= 0.95 * len(given)


def _counts(values: Sequence[str | None]) -> bool:
    """Whether they look like the numbers of each class's pictures, which repeat too."""
    distinct = {value for value in values if value}
    padded = any(len(value) > 1 and value[0] == "0" for value in distinct)
    return all(map(str.isdigit, distinct)) and (padded or len(distinct) > 10)


def _by_separators(stem: str) -> list[str]:
    return [part for part in _SEPARATORS.split(stem) if part]


def _at(parts: list[str], place: int) -> str | None:
    return parts[place] if -len(parts) <= place < len(parts) else None


def _some(names: Sequence[str]) -> str:
    return listed([quoted(name)[1:-1] for name in names[:3]]) + ", …" * (len(names) > 3)
