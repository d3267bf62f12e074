"""Decoding many pictures: small ones together, and large ones one at a time."""

import io
from collections.abc import Callable, Sequence

from inkling.arrays import Pixels
from inkling.data import limits
from inkling.data.containers import PictureFile
from inkling.data.pictures import jpeg_sheets, png_sheets
from inkling.errors import InklingError
from inkling.steps import Steps, stretch

MOST_PIXELS = 512**2  # a larger picture is shrunk as it is decoded
_SMALL_JPEG = 1 << 13  # bytes; unlike a PNG, it can't be large when decoded
_JPEGS_AT_ONCE = 128
_MOST_OPEN_SHEETS = 64  # pictures that each have a palette or tables of their own share none
_FILES_PER_STEP = 100

Kind = png_sheets.Kind | jpeg_sheets.Kind
# From files, as names and contents, to RGBA arrays or the reasons why not.
Decoder = Callable[[Sequence[tuple[str, bytes]]], Steps[list[Pixels | InklingError]]]
# Takes the numbers of some files, and either their RGBA arrays, stacked, or the error.
Receiver = Callable[[Sequence[int], Pixels | InklingError], None]


def with_pillow(files: Sequence[tuple[str, bytes]]) -> Steps[list[Pixels | InklingError]]:
    from inkling.data.pictures.decoding import decode

    decoded: list[Pixels | InklingError] = []
    for name, data in files:
        try:
            decoded.append(decode(io.BytesIO(data), name, MOST_PIXELS))
        except InklingError as error:
            decoded.append(error)
    yield 0
    return decoded


def decode_all(files: Sequence[PictureFile], decoder: Decoder, receive: Receiver) -> Steps[None]:
    open_sheets: dict[Kind, dict[int, bytes]] = {}
    jpegs: dict[int, bytes] = {}

    def each(batch: dict[int, bytes]) -> Steps[None]:
        decoded = yield from decoder([(files[at].name, data) for at, data in batch.items()])
        for at, rgba in zip(batch, decoded, strict=True):
            receive([at], rgba if isinstance(rgba, InklingError) else rgba[None])
            yield 0
        batch.clear()

    def close(kinds: list[Kind]) -> Steps[None]:
        closing = [(kind, open_sheets.pop(kind)) for kind in kinds]
        decoded = yield from decoder([("", k.join([*rows.values()])) for k, rows in closing])
        for (kind, rows), rgba in zip(closing, decoded, strict=True):
            if isinstance(rgba, InklingError):  # find out which of them is at fault
                yield from each({at: files[at].read() for at in rows})
            else:
                receive(list(rows), kind.cut(rgba))

    for at, file in enumerate(files):
        work = None
        try:
            data = _content(file)
        except InklingError as error:
            receive([at], error)
            continue
        if parts := png_sheets.take_apart(data) or jpeg_sheets.take_apart(data):
            kind, rows = parts
            sheet = open_sheets.setdefault(kind, {})
            sheet[at] = rows
            if len(sheet) == kind.room(MOST_PIXELS):
                work = close([kind])
            elif len(open_sheets) > _MOST_OPEN_SHEETS:
                work = close(list(open_sheets))
        elif data.startswith(b"\xff\xd8") and len(data) < _SMALL_JPEG:
            jpegs[at] = data
            work = each(jpegs) if len(jpegs) == _JPEGS_AT_ONCE else None
        else:
            work = each({at: data})
        if work:
            yield from stretch(work, at / len(files), at / len(files))
        elif not at % _FILES_PER_STEP:
            yield at / len(files)
    yield from stretch(close(list(open_sheets)), 1, 1)
    yield from stretch(each(jpegs), 1, 1)


def _content(file: PictureFile) -> bytes:
    if file.size > limits.MOST_PICTURE_BYTES:
        raise InklingError(
            f"{file.name} is over a picture's limit of {limits.MOST_PICTURE_BYTES / 1e6:g} MB."
        )
    if not (data := file.read()):
        raise InklingError(f"{file.name} is empty.")
    return data
