"""Picture files to a dataset."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkling.arrays import Pixels
from inkling.data import limits, names
from inkling.data.containers import PictureFile
from inkling.data.corrections import Corrections
from inkling.data.dataset import Dataset, Source
from inkling.data.fit import USUAL_SIDE, Fit
from inkling.data.labels import from_texts
from inkling.data.pictures import images, naming
from inkling.data.pictures.batches import Decoder, decode_all, with_pillow
from inkling.data.refusals import counted, listed, quoted
from inkling.errors import InklingError
from inkling.steps import Steps, stretch

_SHARED = 0.9  # of the pictures have one size: the others are strays


class _Fitted(NamedTuple):
    """Both things that may become of a picture, so that it need not be kept."""

    glyph: Pixels | None
    photo: Pixels


class _Arrivals:
    """Small pictures are kept as they are, since all may turn out to have one size."""

    def __init__(self, side: int, fit: Fit, crop: bool | None) -> None:
        self.small: dict[int, Pixels] = {}
        self.fitted: dict[int, _Fitted] = {}
        self.errors: dict[int, str] = {}
        self._side, self._style, self._crop = side, fit.style, crop

    def receive(self, places: Sequence[int], rgba: Pixels | InklingError) -> None:
        if isinstance(rgba, InklingError):
            self.errors[places[0]] = str(rgba)
        elif max(rgba.shape[1:3]) <= limits.LARGEST_SIDE:
            self.small.update(zip(places, images.in_grey(rgba), strict=True))
        else:
            self.fitted[places[0]] = self.fit(rgba[0], images.in_grey(rgba)[0])

    def fit(self, rgba: Pixels, grey: Pixels) -> _Fitted:
        from inkling.ink.pictures import as_one_glyph

        glyph = None if self._crop is False else as_one_glyph(rgba, self._side, self._style)
        return _Fitted(glyph, images.scaled(grey, self._side))

    def fit_the_small(self) -> Steps[None]:
        for done, (place, grey) in enumerate(self.small.items()):
            rgba = np.dstack([grey, grey, grey, np.full_like(grey, 255)])
            self.fitted[place] = self.fit(rgba, grey)
            yield done / len(self.small)


def read_pictures(
    files: Sequence[PictureFile], fit: Fit, corrections: Corrections, decoder: Decoder | None
) -> Steps[Dataset]:
    files = sorted(files, key=lambda file: names.natural_order(file.name))
    folder = names.shared_folder([file.name for file in files])
    name = files[0].name if len(files) == 1 else folder[:-1] or counted(len(files), "picture")
    options = naming.options([file.name for file in files], fit)
    label = _chosen(corrections.label, options, name)
    texts = options[label].labels() if label in options else [""] * len(files)
    unread = [f"{f.name} has no label." for f, t in zip(files, texts, strict=True) if t is None]
    files = [file for file, text in zip(files, texts, strict=True) if text is not None]
    labels = [text for text in texts if text is not None]

    wanted = corrections.side or fit.side
    arrivals = _Arrivals(wanted or USUAL_SIDE, fit, corrections.crop)
    yield from stretch(decode_all(files, decoder or with_pillow, arrivals.receive), 0, 0.9)
    unread += [arrivals.errors[place] for place in sorted(arrivals.errors)]
    places = sorted([*arrivals.small, *arrivals.fitted])
    if not places:
        others = f"None of the {len(files):,} pictures could be read. " * (len(files) > 1)
        raise InklingError(others + unread[-1])
    paths = [files[place].name for place in places]

    size = None if corrections.crop else _shared_size(arrivals, wanted)
    if size:
        cropped, (pixels, notes) = False, _as_they_are(arrivals, places, paths, size)
    else:
        yield from stretch(arrivals.fit_the_small(), 0.9, 1)
        fitted = [arrivals.fitted[place] for place in places]
        writing = sum(one.glyph is not None for one in fitted)
        cropped = bool(corrections.crop) or 2 * writing > len(fitted)
        pixels, notes = _as_writing(fitted, paths) if cropped else _as_photos(fitted)
    if label.startswith(naming.NAME):
        notes.append(f"The labels are from {options[label].words}.")
    if unread:
        notes.append(f"Left out {counted(len(unread), 'picture')}.")
    choices = {key: option.words for key, option in options.items()} | {"none": "none"}
    source = Source(
        name, "pictures", label, choices, "file", (), tuple(notes), 0, cropped, tuple(unread)
    )
    return Dataset(
        pixels,
        *from_texts([labels[place] for place in places], paths.__getitem__),
        ids=tuple(path[len(folder) :] for path in paths),
        source=source,
    )


def _chosen(label: str | None, options: dict[str, naming.Option], name: str) -> str:
    if label is None:
        return next(iter(options), "none")
    if label != "none" and label not in options:
        known = ", ".join([*options, "none"])
        raise InklingError(f"The labels of {name} can't be {quoted(label)}, only: {known}.")
    return label


def _shared_size(arrivals: _Arrivals, wanted: int | None) -> tuple[int, ...] | None:
    if not arrivals.small:
        return None
    [(size, count)] = Counter(grey.shape for grey in arrivals.small.values()).most_common(1)
    shared = count >= _SHARED * (len(arrivals.small) + len(arrivals.fitted))
    suits = min(size) >= limits.SMALLEST_SIDE and wanted in (None, max(size))
    return size if shared and suits else None


def _as_they_are(
    arrivals: _Arrivals, places: list[int], paths: list[str], size: tuple[int, ...]
) -> tuple[Pixels, list[str]]:
    height, width = size
    greys = [arrivals.small.get(place) for place in places]
    usual = [row for row, grey in enumerate(greys) if grey is not None and grey.shape == size]
    strays = sorted(set(range(len(places))) - set(usual))
    pixels = np.empty((len(places), max(size), max(size)), np.uint8)
    pixels[usual] = images.squared(np.array([greys[row] for row in usual]))
    for row in strays:
        grey = greys[row]
        whole = arrivals.fitted[places[row]].photo if grey is None else grey
        pixels[row] = images.scaled(whole, max(size))
    margin = ", with a margin to make them square" * (height != width)
    notes = [f"The pictures are {width} × {height}, and were taken as they are{margin}."]
    if strays:
        notes.append(f"Scaled to that size: {listed([paths[row] for row in strays])}.")
    return pixels, notes


def _as_writing(fitted: list[_Fitted], paths: list[str]) -> tuple[Pixels, list[str]]:
    def light_on_dark(photo: Pixels) -> Pixels:
        return ~photo if photo.mean() > 127 else photo

    pixels = np.array([light_on_dark(p) if glyph is None else glyph for glyph, p in fitted])
    notes = ["The pictures show writing, which was cropped and centred."]
    if others := [path for path, one in zip(paths, fitted, strict=True) if one.glyph is None]:
        notes.append(f"No writing was found in {listed(others)}: scaled to grey instead.")
    return pixels, notes


def _as_photos(fitted: list[_Fitted]) -> tuple[Pixels, list[str]]:
    pixels = np.array([one.photo for one in fitted])
    side = pixels.shape[1]
    return pixels, [f"The pictures were taken for photos, and scaled to {side} × {side} in grey."]
