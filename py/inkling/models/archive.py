"""The container of model files and checkpoints: an `.npz` of arrays, one of which is JSON."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.lib import format as npy

from inkling.arrays import Array
from inkling.errors import InklingError

MOST_BYTES = 128 * 2**20  # packed or unpacked; the largest network allowed takes a sixth of it
DESCRIPTION = "inkling"

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError),
)


def pack(
    kind: str, version: int, description: Mapping[str, Any], arrays: Mapping[str, Array]
) -> bytes:
    text = json.dumps({"kind": kind, "version": version, **description})
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **{DESCRIPTION: np.array(text)}, **arrays)
    return file.getvalue()


@contextmanager
def unpack(
    data: bytes, kind: str, version: int
) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """Give the description and the arrays. Whatever is then found amiss counts as damage."""
    foreign = InklingError(
        f"This is not an Inkling {kind} file. Those are .npz files that Inkling saved."
    )
    if not data.startswith(b"PK\x03\x04"):
        raise foreign
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_size(max(len(data), sum(entry.file_size for entry in archive.infolist())), kind)
        if f"{DESCRIPTION}.npy" not in archive.namelist():
            raise foreign
        description = json.loads(_read(archive, f"{DESCRIPTION}.npy").item())
        if description["kind"] != kind:
            raise foreign
        if description["version"] > version:
            raise InklingError(
                f"This {kind} file comes from a newer Inkling: it has format version "
                f"{description['version']}, and this one reads up to {version}. Update Inkling."
            )
        names = archive.namelist()
        yield description, {name.removesuffix(".npy"): _read(archive, name) for name in names}
    except InklingError:
        raise
    except _DAMAGE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InklingError(f"This {kind} file is damaged or incomplete: {cause}.") from error


def check_size(size: int, kind: str = "model") -> None:
    if size > MOST_BYTES:
        raise InklingError(
            f"This file holds {size / 2**20:,.0f} MB, too much for a {kind}: "
            f"the limit is {MOST_BYTES // 2**20} MB."
        )


def _read(archive: zipfile.ZipFile, name: str) -> Array:
    # `np.load` would allocate whatever size the header claims before it reads a byte.
    with archive.open(name) as member:
        npy.read_magic(member)
        shape, _, dtype = npy.read_array_header_1_0(member)
        if math.prod(shape) * dtype.itemsize > archive.getinfo(name).file_size:
            raise ValueError(f"{name} is cut short")
        member.seek(0)
        array: Array = npy.read_array(member, allow_pickle=False)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError(f"{name} holds numbers that are not finite")
    return array


def restore(targets: Mapping[str, Array], arrays: Mapping[str, Array]) -> None:
    """Copy stored arrays into the live ones of the same names."""
    for name, target in targets.items():
        if (arrays[name].shape, arrays[name].dtype) != (target.shape, target.dtype):
            raise ValueError(f"{name} doesn't fit the layers")
        target[...] = arrays[name]
