"""What a file's name says about it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from inkling.data.labels import distinctive

TRAINING, TEST, VALIDATION = "train", "test", "validation"

_SPLITS = {
    TRAINING: re.compile(r"train"),
    TEST: re.compile(r"(?<![a-z])([xy]?test|t10k)"),
    VALIDATION: re.compile(r"(?<![a-z])(holdout|[xy]?val(id|idation)?(?![a-z]))"),
}
_ANY_SPLIT = re.compile("train|test|t10k|holdout|val", re.IGNORECASE)
_PLAINLY_TEST = re.compile(r"test(ing)?[ _-]?(set|data|images)?", re.IGNORECASE)
_LABELS = re.compile(r"label|target|(?<![a-z])y(train|test|val)?(?![a-z])|(train|test)y(?![a-z])")
_ROLE = re.compile(r"labels?|targets?|images?|imgs?|features|pixels|data|idx\d|\b[xy]\b")
_ENDINGS = re.compile(r"(\.(csv|tsv|txt|dat|data|np[yz]|gz|zip))+$", re.IGNORECASE)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NUMBER = re.compile(r"\d+")


def splits_of(paths: Sequence[str]) -> list[str | None]:
    """The file's own name decides, and then the nearest folder that not all of them lie in."""
    start = len(shared_folder(paths))
    return [split_of(path[start:]) for path in paths]


def splits_of_pictures(paths: Sequence[str]) -> list[str | None]:
    """Here the outermost name decides, for those within are classes: "train", or "test tube"."""
    start = len(shared_folder(paths))
    parts = [path[start:].split("/") if _ANY_SPLIT.search(path, start) else [] for path in paths]
    telling = [next(filter(_split_in, own), "") for own in parts]
    splits = list(map(_split_in, telling))
    if TRAINING in splits:
        return splits
    return [TEST if _PLAINLY_TEST.fullmatch(name) else None for name in telling]


def split_of(path: str) -> str | None:
    if not _ANY_SPLIT.search(path):
        return None
    return next(filter(None, map(_split_in, reversed(path.split("/")))), None)


@lru_cache(maxsize=256)
def _split_in(name: str) -> str | None:
    """A name such as train_test_data says nothing, and trainval is for training."""
    found = [split for split, pattern in _SPLITS.items() if pattern.search(_words(name))]
    return found[0] if found and found[:2] != [TRAINING, TEST] else None


def shared_folder(paths: Sequence[str]) -> str:
    """With its last slash, or empty."""
    first, last = min(paths, default=""), max(paths, default="")
    while not last.startswith(folder := first[: first.rfind("/") + 1]):
        first = folder[:-1]
    return folder


def says_labels(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return bool(_LABELS.search(_words(folder if name.startswith("arr_") else name)))


def subject_of(path: str) -> str:
    """What a file of images has in common with the file of its labels."""
    return "".join(_ROLE.sub("", re.sub(r"[\W_]+", " ", _words(_stem(path)))).split())


def classes_from(paths: Sequence[str]) -> list[str]:
    """For files that each hold one class: what tells their names apart, or else their folders."""
    stems = [[_stem(part) for part in path.split("/")] for path in paths]
    if len(paths) == 1:
        return [stems[0][-1].removeprefix("full_numpy_bitmap_")]  # as Quick, Draw! names them
    for level in range(1, min(map(len, stems)) + 1):
        if len(distinct := sorted({parts[-level] for parts in stems})) > 1:
            short = dict(zip(distinct, distinctive(distinct), strict=True))
            return [short[parts[-level]] for parts in stems]
    return [parts[-1] for parts in stems]


def natural_order(path: str) -> str:
    """A key that sorts img2 before img10."""
    return _NUMBER.sub(lambda digits: digits[0].zfill(20), path)


def _stem(name: str) -> str:
    return _ENDINGS.sub("", name)


def _words(name: str) -> str:
    return _CAMEL_HUMP.sub(" ", name).lower()
