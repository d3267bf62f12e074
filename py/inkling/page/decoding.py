"""Picture files, decoded by the browser. web/src/worker/pictures.ts is the other side."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

import numpy as np

from inkling import workers
from inkling.arrays import Pixels
from inkling.data.pictures.batches import MOST_PIXELS, Decoder
from inkling.errors import InklingError
from inkling.page.files import Browser
from inkling.page.helpers import PagePool
from inkling.steps import Steps


def in_browser(browser: Browser) -> Decoder:
    return partial(_decode, browser)


def _decode(
    browser: Browser, files: Sequence[tuple[str, bytes]]
) -> Steps[list[Pixels | InklingError]]:
    pool = workers.pool
    assert isinstance(pool, PagePool)
    decoded: list[Pixels | InklingError] = []
    with closing(browser.decoding(MOST_PIXELS, pool.crew)) as decoding:
        for name, data in files:
            decoding.add(name, data)
        while decoding.pending:
            pool.waiting = True
            yield 0
        for place in range(len(files)):
            if problem := decoding.problem(place):
                decoded.append(InklingError(problem))
            else:
                rgba = np.empty((decoding.height(place), decoding.width(place), 4), np.uint8)
                decoding.read_into(place, rgba.data.cast("B"))
                decoded.append(rgba)
    return decoded
