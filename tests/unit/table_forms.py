"""Writes a dataset in the forms that people's files come in, and reads it back."""

import gzip
import io
import struct
import zipfile
from dataclasses import dataclass
from functools import cache

import numpy as np

from inkling.data.corrections import Corrections
from inkling.data.fit import Fit
from inkling.data.reader import read
from inkling.ink.practice import practice_images
from inkling.ink.style import measure_style
from inkling.steps import finish

HEADERS = {
    "kaggle": lambda index, side: f"pixel{index}",
    "openml": lambda index, side: f"pixel{index + 1}",
    "grid": lambda index, side: f"{index // side + 1}x{index % side + 1}",
    "sklearn": lambda index, side: f"pixel_{index // side}_{index % side}",
    "numbers": None,  # every column is numbered, the label too
    "r": None,
    "none": None,
}
SPELLINGS = {  # how a pixel is written, and the top of that range
    "plain": (str, 255),
    "point": (lambda pixel: f"{pixel}.0", 255),
    "savetxt": (lambda pixel: f"{pixel:.18e}", 255),
    "unit": (lambda pixel: repr(pixel / 255), 1),
    "short": (lambda pixel: f"{pixel / 255:.4g}", 1),
    "binary": (lambda pixel: str(pixel // 255), 1),
    "sixteen": (lambda pixel: str(round(pixel * 16 / 255)), 16),
}


@dataclass(frozen=True)
class Form:
    header: str = "kaggle"
    upper_case: bool = False
    label_name: str = "label"
    label_last: bool = False
    label_format: str = "{}"  # for labels that are numbers
    extra: str | None = None  # "index" or "id"
    spelling: str = "plain"
    quoted: bool = False
    separator: str = ","
    space_after: bool = False
    decimal_comma: bool = False
    encoding: str = "utf-8"
    newline: str = "\n"
    titles: bool = False
    empty_rows: bool = False
    trailing_separator: bool = False
    final_newline: bool = True
    container: str | None = None  # "gz", "zip" or "mac"

    def ids(self, rows):
        return tuple(f"im{row * 7 + 3}" for row in range(rows)) if self.extra == "id" else None

    def write(self, images, labels):
        """The file's name and bytes. `labels` is None for a test file."""
        lines = [self._line(cells) for cells in self._table(images, labels)]
        if self.empty_rows:
            lines[2:2] = ["", self.separator * images[0].size]
            lines.append("  ")
        if self.titles:
            lines[:0] = ["Digits, as of 2024", "Source: a scanner" + self.separator * 70, ""]
        text = self.newline.join(lines) + self.newline * self.final_newline
        data = ("\ufeff" * self.encoding.endswith("-be") + text).encode(self.encoding)
        if self.container == "gz":
            return "data.csv.gz", gzip.compress(data, 1)
        if self.container:
            clutter = {"__MACOSX/._data.csv": b"\0\5\x16\7", ".DS_Store": b"\0", "folder/": b""}
            return "data.zip", zipped(
                {"data.csv": data} | (clutter if self.container == "mac" else {})
            )
        return "data.csv", data

    def _table(self, images, labels):
        spell, _ = SPELLINGS[self.spelling]
        spelt = [self._number(spell(pixel)) for pixel in range(256)]
        rows = [[spelt[pixel] for pixel in image.ravel().tolist()] for image in images]
        name_of = HEADERS[self.header] or (lambda index, side: "")
        names = [name_of(index, images.shape[1]) for index in range(images[0].size)]
        if labels is not None:
            place = len(names) if self.label_last else 0
            names.insert(place, self.label_name)
            for row, label in zip(rows, labels, strict=True):
                is_number = label.lstrip("-").isdecimal() and label.isascii()
                row.insert(
                    place,
                    self._number(self.label_format.format(int(label))) if is_number else label,
                )
        if self.header in ("numbers", "r"):
            names = [str(i) if self.header == "numbers" else f"V{i + 1}" for i in range(len(names))]
        if self.extra:
            names.insert(0, "id" if self.extra == "id" else "")
            for row, cell in zip(rows, self.ids(len(rows)) or range(len(rows)), strict=True):
                row.insert(0, str(cell))
        names = [name.upper() if self.upper_case else name for name in names]
        return rows if self.header == "none" else [names, *rows]

    def _number(self, text):
        return text.replace(".", ",") if self.decimal_comma else text

    def _line(self, cells):
        def quote(cell):
            needed = self.separator in cell or '"' in cell or not cell
            return '"' + cell.replace('"', '""') + '"' if self.quoted or needed else cell

        spelt = {cell: quote(cell) for cell in set(cells)}
        line = (self.separator + " " * self.space_after).join(map(spelt.get, cells))
        return line + self.separator * self.trailing_separator


def blobs(rows, side=8, seed=0, spelling="plain"):
    """Random ink inside a black rim, with only the greys that the spelling can hold."""
    rng = np.random.default_rng(seed)
    images = np.zeros((rows, side, side), np.uint8)
    shape = (rows, side - 2, side - 2)
    images[:, 1:-1, 1:-1] = rng.integers(0, 256, shape) * (rng.random(shape) < 0.5)
    images[:, 3, 3] = 255
    levels = {"binary": 1, "sixteen": 16}.get(spelling, 255)
    return (np.round(images / 255 * levels) * 255 / levels + 0.5).astype(np.uint8)


@cache
def generated_digits(per_class):
    """Images of 28 × 28 that look handwritten, and their labels."""
    bar = np.zeros((1, 28, 28), np.uint8)
    bar[:, 4:24, 13:16] = 255
    digits, rng = tuple("0123456789"), np.random.default_rng(0)
    images, labels = finish(practice_images(digits, measure_style(bar), 28, 1000, rng))
    rows = np.stack([np.flatnonzero(labels == digit)[:per_class] for digit in range(10)], 1).ravel()
    return images[rows], [digits[label] for label in labels[rows]]


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def idx(array):
    head = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
    return head + array.astype(np.uint8).tobytes()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def load(*files, like=None, fit=None, **corrections):
    """Read files given as (name, bytes), or as bytes or text alone."""
    named = [file if isinstance(file, tuple) else ("data.csv", file) for file in files]
    streams = [(n, io.BytesIO(d.encode() if isinstance(d, str) else d)) for n, d in named]
    return finish(read(streams, fit=fit or Fit(like), corrections=Corrections(**corrections)))


def names_of(dataset):
    return [dataset.classes[label] for label in dataset.labels]
