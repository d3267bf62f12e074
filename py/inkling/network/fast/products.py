"""Plans for the matrix products of dense layers and convolutions, forward and back."""

import functools
from collections.abc import Generator

import numpy as np

from inkling.arrays import Array
from inkling.network.buffers import zeros
from inkling.network.fast.chunks import SPARSE_VECTORS, WINOGRAD_CHANNELS, Chunks
from inkling.network.fast.library import Call, Library
from inkling.network.fast.plans import Plan
from inkling.network.layers import by_channel, corners, patches

TERMS_PER_PASS = 1024  # a longer product is summed in parts that stay in cache
BAND_NUMBERS = 2048  # blocks × channels whose winning patches stay in cache together
# With a larger share that is not zero, skipping zeros is slower. The gradient behind a ReLU starts
# at a half, but soon falls to a fifth.
SPARSE_INPUT, SPARSE_GRADIENT = 0.4, 0.65
LONG_BATCH = 48  # a product with fewer terms saves less by skipping than transposing it costs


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


def _suits_winograd(filters: Array, y: Array) -> bool:
    size, _, channels, filter_count = filters.shape
    fills_a_tile = filter_count >= 4 and min(y.shape[1:3]) >= 2
    return size == 3 and channels in WINOGRAD_CHANNELS and fills_a_tile


class Products:
    def __init__(self, library: Library) -> None:
        self.bind, self.lanes, self.width = library.bind, library.lanes, library.width
        self._all_lanes = library.all_lanes

    def _product(
        self, a: Array, rows: Array, terms: Array, b: Array, out: Array, bias: Array | None = None
    ) -> Plan:
        """out = A · b + bias, where A[row, term] = a.flat[rows[row] + terms[term]]."""
        b, out = by_channel(b), by_channel(out)
        total = np.broadcast_to(zeros(out.shape[1:]) if bias is None else bias, out.shape)
        starts = range(0, len(terms), TERMS_PER_PASS)
        # Tiles may overlap, so a pass can't add in place: passes alternate, and end in `out`.
        targets = (out, zeros(out.shape)) if len(starts) > 1 else (out,)
        kernel = f"product{self.width(out.shape[1])}"
        for index, start in enumerate(starts):
            part = slice(start, start + TERMS_PER_PASS)
            target = targets[(len(starts) - 1 - index) % 2]
            yield self.bind(kernel, a.ravel(), rows, terms[part], b[part], total, target)
            total = target

    def _skips_zeros(self, a: Array, columns: int, most_share: float) -> bool:
        """Judged by the first batch. The result is the same either way."""
        is_wide = self.lanes(max(columns // SPARSE_VECTORS, 1)) > 1
        return is_wide and int(np.count_nonzero(a)) <= most_share * a.size

    def _matrix_product(
        self, a: Array, row_axis: int, b: Array, out: Array, bias: Array | None, sparse: bool
    ) -> Plan:
        """The left side is `a`, or with `row_axis=1` its transpose."""
        a = a.reshape(len(a), -1)
        rows, terms = _offsets(a, row_axis), _offsets(a, 1 - row_axis)
        if not sparse:
            yield from self._product(a, rows, terms, b, out, bias)
            return
        matrix, lists = (a.ravel(), rows, terms), zeros((len(rows), 1 + len(terms)), np.int32)
        bias = zeros(out.shape[1:]) if bias is None else bias
        lanes = self.lanes(out.shape[1] // SPARSE_VECTORS)
        yield self.bind("nonzero_terms", *matrix, lists)
        yield self.bind(f"sparse_product{lanes}", *matrix, lists, b, bias, out)

    def _transpose(self, matrix: Array, out: Array) -> Call:
        return self.bind("gather", matrix.ravel(), _offsets(matrix, 1), _offsets(matrix, 0), out)

    def dense(self, x: Array, weights: Array, bias: Array | None, y: Array) -> Plan:
        sparse = self._skips_zeros(x, y.shape[1], SPARSE_INPUT)
        return self._matrix_product(x, 0, weights, y, bias, sparse)

    def dense_weight_gradient(self, x: Array, dy: Array, dweights: Array) -> Plan:
        inputs, outputs = dweights.shape
        sparse = self._skips_zeros(x, outputs, SPARSE_INPUT)
        if sparse or len(x) < LONG_BATCH or not self._skips_zeros(dy, inputs, SPARSE_GRADIENT):
            yield from self._matrix_product(x, 1, dy, dweights, None, sparse)
            return
        turned = zeros((outputs, inputs))
        yield from self._matrix_product(dy, 1, x.reshape(len(x), -1), turned, None, sparse=True)
        yield self._transpose(turned, dweights)

    def dense_input_gradient(self, dy: Array, weights: Array, dx: Array) -> Plan:
        turned = zeros(weights.T.shape)
        sparse = self._skips_zeros(dy, len(weights), SPARSE_GRADIENT)
        yield self._transpose(weights, turned)
        yield from self._matrix_product(dy, 0, turned, dx.reshape(len(dx), -1), None, sparse)

    def convolve(self, x: Array, filters: Array, bias: Array | None, y: Array) -> Plan:
        if not _suits_winograd(filters, y):
            yield from self._product(x, *_patch_offsets(x, len(filters)), filters, y, bias)
            return
        count, height, width, filter_count = y.shape
        # Where a side is odd, the last blocks slide back and overlap their neighbours.
        tops, lefts = (np.minimum(np.arange(0, side, 2), side - 2) for side in (height, width))
        starts = _patch_offsets(x, 3)[0]
        rows = np.arange(len(starts), dtype=np.int32).reshape(count, height, width)
        places = rows[:, tops][:, :, lefts].ravel()
        inputs = yield from self._winograd_inputs(x, starts[places], filters, bias)
        kernel = f"winograd{self.width(filter_count)}"
        yield self.bind(kernel, *inputs, places, rows[0, :2, :2].ravel(), by_channel(y))

    def _winograd_inputs(
        self, x: Array, blocks: Array, filters: Array, bias: Array | None
    ) -> Generator[Call, None, tuple[Array, ...]]:
        transformed = zeros((16, *filters.shape[2:]))
        yield self.bind("winograd_filters", filters.reshape(9, -1), transformed.reshape(16, -1))
        bias = zeros(filters.shape[3:]) if bias is None else bias
        return x.ravel(), blocks, _offsets(x[:, :2, :2], 1, 2), transformed, bias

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
        yield from self.convolve(framed, turned.reshape(size, size, filter_count, -1), None, dx)

    def convolve_pool(
        self, x: Array, filters: Array, bias: Array, y: Array, winners: Array
    ) -> Plan:
        blocks, corners = _block_offsets(x, len(filters))
        width, outputs = self.width(len(bias)), (by_channel(y), by_channel(winners))
        if _suits_winograd(filters, y):
            inputs = yield from self._winograd_inputs(x, blocks, filters, bias)
            yield self.bind(f"pooled_winograd{width}", *inputs, *outputs)
        else:
            terms = _offsets(patches(x, len(filters)), 3, 4, 5)
            inputs = x.ravel(), blocks, corners, terms, by_channel(filters), bias
            yield self.bind(f"pooled_product{width}", *inputs, *outputs)

    def convolve_pool_gradients(
        self, x: Array, filters: Array, winners: Array, dy: Array, dfilters: Array, dx: Array
    ) -> Plan:
        """An empty `dx` is not wanted."""
        size, _, channels, filter_count = filters.shape
        chunks = Chunks(size, channels, x.shape[2], self._all_lanes)
        inputs = *(yield from self._winning_patches(x, size, winners, dy)), chunks.offsets
        laid_out = zeros((filter_count, len(chunks.term_in_slot)))  # first dfilters, then filters
        yield self.bind(f"winners_filter_gradient{chunks.tile}", x.ravel(), *inputs, laid_out)
        rows = _offsets(laid_out, 0)
        yield self.bind("gather", laid_out.ravel(), chunks.slot_of_term, rows, by_channel(dfilters))
        if len(dx):
            slots = chunks.term_in_slot * filter_count
            yield self.bind("gather", filters.ravel(), _offsets(filters, 3), slots, laid_out)
            yield functools.partial(dx.fill, 0)
            yield self.bind(f"winners_input_gradient{chunks.tile}", laid_out, *inputs, dx.ravel())

    def _winning_patches(
        self, x: Array, size: int, winners: Array, dy: Array
    ) -> Generator[Call, None, tuple[Array, ...]]:
        """In bands: dy, the winning patches' starts, and lists of those whose dy is not 0."""
        channels, filter_count = x.shape[-1], dy.shape[-1]
        starts = by_channel(zeros(dy.shape, np.int32))
        kernel = f"winning_starts{self.lanes(filter_count)}"
        yield self.bind(kernel, by_channel(winners), *_block_offsets(x, size), starts)
        longest = max(BAND_NUMBERS // max(channels, filter_count), 16)
        band = next(length for length in range(longest, 0, -1) if len(starts) % length == 0)
        dy, starts = (array.reshape(-1, band, filter_count) for array in (dy, starts))
        lists = zeros((len(dy), filter_count, 1 + band), np.int32)
        rows, terms = _offsets(dy, 0, 2), _offsets(dy, 1)
        yield self.bind("nonzero_terms", dy.ravel(), rows, terms, by_channel(lists))
        return dy, starts, lists
