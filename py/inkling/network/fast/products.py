"""Plans for the matrix products of dense layers and convolutions, forward and back."""

import functools

import numpy as np

from inkling.arrays import Array
from inkling.network.buffers import zeros
from inkling.network.fast.chunks import SPARSE_COLUMNS, Chunks
from inkling.network.fast.library import Call, Library
from inkling.network.fast.plans import Plan
from inkling.network.layers import by_channel, corners, patches

TERMS_PER_PASS = 1024  # a longer product is summed in parts that stay in cache
BAND_NUMBERS = 1024  # blocks × channels whose winning patches stay in cache together
SPARSE_SHARE = 0.4  # with more of the first batch than this not zero, skipping zeros is slower


def _offsets(view: Array, *axes: int) -> Array:
    """How far from a view's first number each place along these axes lies."""
    offsets = np.zeros((), np.int32)
    for axis in axes:
        step = view.strides[axis] // view.itemsize
        offsets = offsets[..., None] + np.arange(view.shape[axis], dtype=np.int32) * step
    return offsets.ravel()


def _patch_offsets(x: Array, size: int) -> tuple[Array, Array]:
    """Where each patch starts, and where each number lies within a patch."""
    view = patches(x, size)
    return _offsets(view, 0, 1, 2), _offsets(view, 3, 4, 5)


def _block_offsets(x: Array, size: int) -> tuple[Array, Array]:
    """Where each 2 × 2 block of patches starts, and where its four corners lie within it."""
    starts = patches(x, size)[..., 0, 0, :]
    return _offsets(corners(starts)[0], 0, 1, 2), _offsets(starts[:, :2, :2], 1, 2)


class Products:
    def __init__(self, library: Library) -> None:
        self.bind, self.lanes = library.bind, library.lanes

    def _product(
        self, a: Array, rows: Array, terms: Array, b: Array, out: Array, bias: Array | None = None
    ) -> Plan:
        """out = A · b + bias, where A[row, term] = a.flat[rows[row] + terms[term]]."""
        b, out = by_channel(b), by_channel(out)
        total = np.broadcast_to(zeros(out.shape[1:]) if bias is None else bias, out.shape)
        starts = range(0, len(terms), TERMS_PER_PASS)
        # Tiles may overlap, so a pass can't add in place: passes alternate, and end in `out`.
        targets = (out, zeros(out.shape)) if len(starts) > 1 else (out,)
        kernel = f"product{self.lanes(out.shape[1])}"
        for index, start in enumerate(starts):
            part = slice(start, start + TERMS_PER_PASS)
            target = targets[(len(starts) - 1 - index) % 2]
            yield self.bind(kernel, a.ravel(), rows, terms[part], b[part], total, target)
            total = target

    def _input_product(
        self, x: Array, row_axis: int, b: Array, out: Array, bias: Array | None = None
    ) -> Plan:
        """A product with a dense layer's input, or its transpose, that skips zeros if that pays."""
        x = x.reshape(len(x), -1)
        rows, terms = _offsets(x, row_axis), _offsets(x, 1 - row_axis)
        if out.shape[1] < SPARSE_COLUMNS or np.count_nonzero(x) > SPARSE_SHARE * x.size:
            yield from self._product(x, rows, terms, b, out, bias)
            return
        matrix, lists = (x.ravel(), rows, terms), zeros((len(rows), 1 + len(terms)), np.int32)
        bias = zeros(out.shape[1:]) if bias is None else bias
        yield self.bind("nonzero_terms", *matrix, lists)
        yield self.bind("sparse_product", *matrix, lists, b, bias, out)

    def dense(self, x: Array, weights: Array, bias: Array | None, y: Array) -> Plan:
        return self._input_product(x, 0, weights, y, bias)

    def dense_weight_gradient(self, x: Array, dy: Array, dweights: Array) -> Plan:
        return self._input_product(x, 1, dy, dweights)

    def dense_input_gradient(self, dy: Array, weights: Array, dx: Array) -> Plan:
        turned = zeros(weights.T.shape)
        yield self.bind(
            "gather", weights.ravel(), _offsets(weights, 1), _offsets(weights, 0), turned
        )
        yield from self._product(
            dy, _offsets(dy, 0), _offsets(dy, 1), turned, dx.reshape(len(dx), -1)
        )

    def convolve(self, x: Array, filters: Array, bias: Array, y: Array) -> Plan:
        return self._product(x, *_patch_offsets(x, len(filters)), filters, y, bias)

    def convolve_filter_gradient(self, x: Array, dy: Array, dfilters: Array) -> Plan:
        starts, terms = _patch_offsets(x, len(dfilters))
        return self._product(x, terms, starts, dy, dfilters)

    def convolve_input_gradient(self, dy: Array, filters: Array, dx: Array) -> Plan:
        """A convolution too: of dy in a frame of zeros, with the filters turned half round."""
        count, height, width, filter_count = dy.shape
        size, margin = len(filters), len(filters) - 1
        framed = zeros((count, height + 2 * margin, width + 2 * margin, filter_count))
        interior = framed[:, margin : margin + height, margin : margin + width]
        yield functools.partial(np.copyto, interior, dy)
        rows = _offsets(filters, 0, 1)[::-1, None] + _offsets(filters, 3)
        turned = zeros((rows.size, dx.shape[-1]))
        yield self.bind("gather", filters.ravel(), rows.ravel(), _offsets(filters, 2), turned)
        yield from self._product(framed, *_patch_offsets(framed, size), turned, dx)

    def convolve_pool(
        self, x: Array, filters: Array, bias: Array, y: Array, winners: Array
    ) -> Plan:
        terms = _offsets(patches(x, len(filters)), 3, 4, 5)
        yield self.bind(
            f"pooled_product{self.lanes(len(bias))}",
            *(x.ravel(), *_block_offsets(x, len(filters)), terms, by_channel(filters), bias),
            *(by_channel(y), by_channel(winners)),
        )

    def _winning_patches(
        self, x: Array, size: int, dy: Array, winners: Array
    ) -> tuple[Call, Chunks, tuple[Array, ...]]:
        """The call that finds the patches, their chunks, and the inputs of both gradients."""
        _, _, width, channels = x.shape
        chunks = Chunks(size, channels, width, self.lanes(size * channels))
        starts, filter_count = by_channel(zeros(dy.shape, np.int32)), dy.shape[-1]
        kernel = f"winning_starts{self.lanes(filter_count)}"
        find = self.bind(kernel, by_channel(winners), *_block_offsets(x, size), starts)
        longest = max(BAND_NUMBERS // max(channels, filter_count), 16)
        band = next(length for length in range(longest, 0, -1) if len(starts) % length == 0)
        bands = (array.reshape(-1, band, filter_count) for array in (dy, starts))
        return find, chunks, (*bands, chunks.offsets)

    def convolve_pool_filter_gradient(
        self, x: Array, dy: Array, winners: Array, dfilters: Array
    ) -> Plan:
        find, chunks, inputs = self._winning_patches(x, len(dfilters), dy, winners)
        sums = zeros((dy.shape[-1], len(chunks.term_in_slot)))
        yield find
        yield self.bind(f"winners_filter_gradient{chunks.tile}", x.ravel(), *inputs, sums)
        yield self.bind(
            "gather", sums.ravel(), chunks.slot_of_term, _offsets(sums, 0), by_channel(dfilters)
        )

    def convolve_pool_input_gradient(
        self, dy: Array, winners: Array, filters: Array, dx: Array
    ) -> Plan:
        find, chunks, inputs = self._winning_patches(dx, len(filters), dy, winners)
        filter_count = dy.shape[-1]
        laid_out = zeros((filter_count, len(chunks.term_in_slot)))
        slots = chunks.term_in_slot * filter_count
        yield find
        yield self.bind("gather", filters.ravel(), _offsets(filters, 3), slots, laid_out)
        yield functools.partial(dx.fill, 0)
        yield self.bind(f"winners_input_gradient{chunks.tile}", laid_out, *inputs, dx.ravel())
