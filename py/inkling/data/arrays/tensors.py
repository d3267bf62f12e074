"""Arrays to a dataset: IDX files, NumPy's .npy and .npz, and arrays in memory."""

import io
import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from inkling.data import limits, names, one_hot
from inkling.data.containers import Entry
from inkling.data.corrections import Corrections
from inkling.data.dataset import Conventions, Dataset, Source
from inkling.data.fit import Fit
from inkling.data.labels import LabelStore
from inkling.data.numbers import Values
from inkling.data.pixels import PixelStore
from inkling.data.refusals import CellError
from inkling.errors import InklingError
from inkling.steps import Steps

_IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_BLOCK = 1 << 19  # bytes


@dataclass(frozen=True)
class Tensor:
    """An array in a file, of which only the header has been read, or an array in memory."""

    name: str
    form: str
    shape: tuple[int, ...]
    dtype: "np.dtype[Any]"
    content: "Entry | Values"
    offset: int = 0
    by_columns: bool = False

    @property
    def rows(self) -> int:
        return self.shape[0] if self.shape else 0

    @property
    def row_shape(self) -> tuple[int, ...]:
        return tuple(size for size in self.shape[1:] if size != 1)

    @property
    def holds_labels(self) -> bool:
        """One value per row, or one-hot rows."""
        if len(self.row_shape) == 1 and self.row_shape[0] <= limits.MOST_CLASSES:
            return self.row_shape[0] < limits.FEWEST_PIXELS or names.says_labels(self.name)
        return bool(self.shape) and not self.row_shape

    def blocks(self) -> Iterator[Values]:
        """Some rows at a time, each flat."""
        if self.dtype.kind not in "buifUS" or not self.dtype.itemsize:
            what = (
                "pickled Python objects, which could run code"
                if self.dtype.hasobject
                else self.dtype
            )
            raise InklingError(f"{self.name} holds {what}. Save it as plain numbers or strings.")
        size = math.prod(self.row_shape)
        if size * self.dtype.itemsize > limits.LONGEST_LINE:
            raise InklingError(f"{self.name} has rows of more than {limits.LONGEST_LINE:,} bytes.")
        step = max(1, _BLOCK // max(size * self.dtype.itemsize, 64))
        content = self.content
        if isinstance(content, Entry):
            content.seek(self.offset)
            if self.by_columns:
                content = self._whole(content)
        for start in range(0, self.rows, step):
            rows = min(step, self.rows - start)
            if isinstance(content, Entry):
                yield self._read(content, rows * size).reshape(rows, size)
            else:
                yield content[start : start + rows].reshape(rows, size)
        # Reading to the end also makes an archive check its checksum.
        if isinstance(self.content, Entry) and self.content.read(1):
            raise InklingError(f"{self.name} goes on after the {self.rows:,} rows it declares.")

    def _whole(self, entry: Entry) -> Values:
        count = math.prod(self.shape)
        if count * self.dtype.itemsize > limits.MOST_PIXELS:
            raise InklingError(
                f"{self.name} is too large to read in Fortran order. Save it in C order."
            )
        return self._read(entry, count).reshape(self.shape, order="F")

    def _read(self, entry: Entry, count: int) -> Values:
        data = entry.read(count * self.dtype.itemsize)
        if len(data) < count * self.dtype.itemsize:
            raise InklingError(
                f"{self.name} is cut off before its row {self.rows:,}. Download it again."
            )
        return np.frombuffer(data, self.dtype)


def in_memory(name: str, array: Values) -> Tensor:
    return Tensor(name, "array", array.shape, array.dtype, array)


def plain_labels(labels: Values) -> Values:
    """Python objects, as pandas has them, become numbers if all are, and else text."""
    if labels.dtype.kind not in "OT":
        return labels
    cells = labels.ravel().tolist()
    if all(isinstance(cell, int | float | np.number | np.bool) for cell in cells):
        numbers = np.array(cells)
        if not numbers.dtype.hasobject:
            return numbers.reshape(labels.shape)
    texts = ["" if _is_gap(cell) else str(cell) for cell in cells]
    return np.array(texts, str).reshape(labels.shape)


def _is_gap(cell: object) -> bool:
    return not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>")


def in_file(entry: Entry) -> Tensor | None:
    """The array that the entry holds, if it is an IDX or .npy file."""
    head = entry.head
    if head.startswith(b"\x93NUMPY"):
        return _npy(entry)
    if len(head) >= 4 and head[:2] == b"\0\0" and head[2] in _IDX_TYPES and 1 <= head[3] <= 4:
        offset = 4 + 4 * head[3]
        if len(head) < offset:
            raise InklingError(f"{entry.name} is cut off within its header. Download it again.")
        shape = struct.unpack(f">{head[3]}I", head[4:offset])
        return Tensor(entry.name, "IDX", shape, np.dtype(_IDX_TYPES[head[2]]), entry, offset)
    return None


def _npy(entry: Entry) -> Tensor:
    from numpy.lib import format as npy

    file = io.BytesIO(entry.head)
    try:
        old = npy.read_magic(file) == (1, 0)
        shape, by_columns, dtype = (
            npy.read_array_header_1_0 if old else npy.read_array_header_2_0
        )(file)
        if min(shape, default=0) < 0:
            raise ValueError(shape)
    except Exception as error:  # the header is Python source, and its parser raises many kinds
        raise InklingError(f"{entry.name} is a damaged NumPy file. Save it again.") from error
    return Tensor(entry.name, "NumPy arrays", shape, dtype, entry, file.tell(), by_columns)


def read_images(images: Tensor, corrections: Corrections, fit: Fit) -> Steps[Dataset]:
    side = _side(images, corrections.side)
    pixels = PixelStore(images.name, side, corrections, fit)
    pixels.expect(images.rows)
    for block in images.blocks():
        share = (pixels.rows + len(block)) / images.rows
        pixels.add(block, share, _cell_error(images.name, pixels.rows, pixel=True))
        yield share
    source = Source(images.name, images.form, notes=tuple(pixels.notes), lowest=pixels.lowest)
    return Dataset(pixels.images(), None, (), Conventions(pixels.full_scale), None, source)


def with_labels(dataset: Dataset, labels: Tensor) -> Steps[Dataset]:
    if labels.rows != len(dataset) or not labels.holds_labels:
        raise InklingError(
            f"{dataset.source.name} has {len(dataset):,} images, but {labels.name} has the shape "
            f"{labels.shape}. They must belong together, with one label per image."
        )
    store, done = LabelStore(), 0
    for block in labels.blocks():
        cell_error = _cell_error(labels.name, done, pixel=False)
        store.add(_label_texts(block, cell_error), cell_error)
        done += len(block)
        yield 1.0
    return dataset.with_labels(*store.finish()).with_source(label=labels.name, label_options={})


def _side(images: Tensor, corrected: int | None) -> int:
    side = corrected or math.isqrt(math.prod(images.row_shape))
    if images.dtype.kind in "US":
        raise InklingError(f"{images.name} holds text, not the numbers of images.")
    if images.row_shape not in ((side, side), (side * side,)) or not (
        limits.SMALLEST_SIDE <= side <= limits.LARGEST_SIDE
    ):
        wanted = f"of {side} × {side}" if corrected else limits.SIDES
        raise InklingError(
            f"{images.name} has the shape {images.shape}, which is not rows of square grey "
            f"images {wanted}."
        )
    if not images.rows:
        raise InklingError(f"{images.name} is empty: it holds no images.")
    return side


def _label_texts(block: Values, cell_error: CellError) -> list[str]:
    if block.shape[1] != 1:
        block = one_hot.positions(block, cell_error)
    if block.dtype.kind in "US":  # through bytes, since a damaged file may hold any code point
        encoding = "utf-8" if block.dtype.kind == "S" else "utf-32-le"
        cells = block.astype(block.dtype.newbyteorder("<")).view(f"V{block.itemsize}").ravel()
        return [cell.decode(encoding, "replace").rstrip("\0") for cell in cells.tolist()]
    return [str(label) for label in block.ravel().tolist()]


def _cell_error(name: str, first_row: int, pixel: bool) -> CellError:
    def refusal(row: int, column: int, problem: str) -> InklingError:
        place = f"row {first_row + row + 1}" + (f", pixel {column + 1}" if pixel else "")
        return InklingError(f"{name}, {place}: {problem}")

    return refusal
