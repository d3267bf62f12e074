"""Classes are named in text. This remembers what their labels were before, to give them back so."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from inkling.arrays import Array

FOUND = ""  # a file has no types: its labels are integers if all of them are whole numbers
_DTYPE = re.compile(r"|str|bytes|bool|u?int(8|16|32|64)|float(16|32|64)")
_PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}", re.ASCII)  # 007 is a name, and not 7


@dataclass(frozen=True)
class LabelType:
    dtype: str = FOUND  # by NumPy's name
    spellings: Mapping[str, str] = field(default_factory=dict)  # of texts such as "7.0", by class

    def __post_init__(self) -> None:
        texts = all(isinstance(text, str) for text in dict(self.spellings).values())
        if not (_DTYPE.fullmatch(self.dtype) and texts):
            raise ValueError("the labels have an impossible type")

    @classmethod
    def of(cls, labels: Array) -> "LabelType":
        from inkling.data.labels import class_name

        if labels.size != len(labels):  # one-hot rows
            return cls()
        if labels.dtype.kind == "U":
            names = {class_name(text.strip()): text for text in set(labels.ravel().tolist())}
            return cls("str", {name: text for name, text in sorted(names.items()) if name != text})
        name = "bytes" if labels.dtype.kind == "S" else labels.dtype.name
        return cls(name if _DTYPE.fullmatch(name) else FOUND)

    @classmethod
    def shared(cls, types: Iterable["LabelType"]) -> "LabelType":
        """Of data that is merged. Text stays text, and mixed numbers are as a file's."""
        typed = [one for one in types if one.dtype != FOUND]
        dtypes = {one.dtype for one in typed}
        if "str" in dtypes:
            return cls("str", {k: text for one in typed for k, text in one.spellings.items()})
        return typed[0] if len(dtypes) == 1 else cls()

    def labels(self, classes: Sequence[str]) -> Array:
        """A label for each class. If one was added that the type can't hold, they are a file's."""
        with suppress(ValueError, OverflowError, KeyError):
            if self.dtype == "str":
                return np.array([self.spellings.get(name, name) for name in classes], str)
            if self.dtype == "bytes":
                return np.array([name.encode() for name in classes])
            if self.dtype == "bool":
                return np.array([{"False": False, "True": True}[name] for name in classes])
            if self.dtype != FOUND:
                return np.array(
                    list(map(float if "float" in self.dtype else int, classes)), self.dtype
                )
        if all(map(_PLAIN_INTEGER.fullmatch, classes)):
            return np.array(list(map(int, classes)), np.int64)
        return np.array(classes, str)


AS_FOUND = LabelType()
